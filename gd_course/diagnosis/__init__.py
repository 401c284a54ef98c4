"""Finding out why an answer is wrong. Whether it is wrong is for `helpers.exercises` to say."""
