name: gradient-descent-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - babel>=2.10
  - filelock>=3.12
  - ipywidgets>=7.7.1
  - jupyterlab>=4.2
  - latex2mathml>=3.77
  - matplotlib-base>=3.9
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2.2
  - scikit-learn>=1.6
  - nbval>=0.11
  - pytest>=8.2
  - pytest-xdist>=3.5
  - pip
  - pip:
      - -e .  # this brings the Chinese language pack too
