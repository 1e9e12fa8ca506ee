"""Made-up tables with what the penguins lack: many columns, long names and many rows."""

import numpy as np
import pandas as pd


def wide():
    """Houses, with 60 columns, long values and a skewed price."""
    random, rows = np.random.default_rng(0), 900
    styles = ["One_Story_1946_and_Newer_All_Styles", "Two_Story_1946_and_Newer", "Split_Foyer"]
    zones = ["Residential_Low_Density", "Residential_Medium_Density", "Floating_Village"]
    frame = pd.DataFrame(
        {"Dwelling_Type": random.choice(styles, rows), "Zoning": random.choice(zones, rows)}
    )
    frame["Lot_Area"] = random.lognormal(9, 0.9, rows).round()
    frame["Living_Area"] = random.normal(1500, 400, rows).round()
    frame["Year_Built"] = random.integers(1900, 2010, rows)
    for number in range(54):
        frame[f"Measure_{number}"] = random.gamma(2, 10.0 ** (number % 6 - 2), rows).round(3)
    worth = (
        frame.Living_Area / 1500 + (frame.Year_Built - 1950) / 150 + (frame.Zoning == zones[2]) / 3
    )
    return frame.assign(
        Sale_Price=(50_000 * np.exp(worth + random.normal(0, 0.15, rows))).round(-2)
    )


def long_named():
    """A survey whose columns are its questions."""
    random, rows = np.random.default_rng(1), 700
    frame = pd.DataFrame(
        {
            "How many hours do you sleep on a working day?": random.normal(7, 1, rows).round(1),
            "How many hours do you sleep on a free day?": random.normal(8, 1, rows).round(1),
            "How many minutes does your journey to work take?": random.gamma(3, 10, rows).round(),
            "Which of these best describes your work?": random.choice(
                ["Mostly at a desk, in an office", "Mostly at a desk, at home", "On my feet"], rows
            ),
            "How many cups of coffee do you drink in a day?": random.poisson(2, rows),
        }
    )
    rested = frame.iloc[:, 0] - frame.iloc[:, 2] / 30 + random.normal(0, 0.6, rows)
    answers = np.array(["Hardly ever rested", "Rested on some days", "Rested on most days"])
    return frame.assign(
        **{"How often do you wake up rested?": answers[np.digitize(rested, [5.3, 6.6])]}
    )


def dense():
    """Twenty thousand loans, of which a fifth fail."""
    random, rows = np.random.default_rng(2), 20_000
    income, debt = random.lognormal(10.5, 0.9, rows), random.beta(2, 4, rows)
    chance = 1 / (1 + np.exp(2.2 * (np.log(income) - 10.5) - 9 * (debt - 0.33) + 2.6))
    outcome = np.where(random.random(rows) < chance, "defaulted", "repaid")
    return pd.DataFrame(
        {"income": income.round(-1), "debt_share": debt.round(3), "outcome": outcome}
    )
