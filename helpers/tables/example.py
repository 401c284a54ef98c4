"""A made-up table with the troubles of a real one."""

import numpy as np
import pandas as pd


def bicycles(m: int = 2000, seed: int = 0) -> pd.DataFrame:
    """Second-hand bicycles, with an id, dates, prices, free text, gaps and a rare class."""
    rng = np.random.RandomState(seed)
    kind, brakes = rng.randint(0, 3, m), rng.randint(0, 2, m)
    age, days = rng.randint(0, 15, m), rng.randint(0, 1000, m)
    km = (age + 1) * rng.uniform(100, 1500, m)
    price = np.array([700, 900, 1100])[kind] + 120 * (1 - brakes) - 20 * age - km / 80
    risk = km / 3000 + np.where(kind == 1, 1.2, 0) - 6.6 + rng.logistic(size=m)
    table = {
        "advert_id": np.arange(m) + 5001,
        "listed": (np.datetime64("2022-01-01") + days).astype(str),
        "note": [f"Frame number {number}, collect in person" for number in rng.permutation(m)],
        "kind": np.array(["city", "mountain", "racing"])[kind],
        "brakes": np.array(["disc", "rim", np.nan], object)[
            np.where(rng.rand(m) < 0.05, 2, brakes)
        ],
        "age": np.where(rng.rand(m) < 0.1, np.nan, age),
        "km": km.round(-1),
        "price": [f"${value:,.0f}" for value in price + rng.normal(0, 50, m)],
        "faulty": np.where(risk > 0, "yes", "no"),
    }
    return pd.DataFrame(table)
