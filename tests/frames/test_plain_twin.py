"""Used with text, a card column gives what a plain text column gives, apart from order."""

import io
import pickle
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from analyzer.frames.card_columns import card_column

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")

ORDER = "2 3 4 5 6 7 8 9 10 J Q K A".split()  # noqa: SIM905
POINTS = {"J": 10, "Q": 10, "K": 10, "A": 11}
HOWS = "inner", "left", "right", "outer"


def by_card(table):
    """The last column by card, with each card once."""
    return table.drop_duplicates("card").set_index("card").iloc[:, -1]


def rebuilt(table):
    """The labels have left their column, and come back as plain objects."""
    return table.assign(card=pd.Series([row.card for row in table.itertuples()], dtype=object))


def assigned(table, rows, value):
    table = table.copy()
    table.loc[rows, "card"] = value
    return table


def enlarged(series):
    series = series.copy()
    series.loc["Total"] = 99
    return series


# Each is given our table, of `card`, `side` and `ev`; and the user's, of `card` and `tag`.
ANY_ORDER = {
    **{f"merge {h}": lambda a, b, h=h: a.merge(b, on="card", how=h) for h in HOWS},
    **{f"merged into {h}": lambda a, b, h=h: b.merge(a, on="card", how=h) for h in HOWS},
    **{f"merge rebuilt {h}": lambda a, b, h=h: rebuilt(a).merge(b, on="card", how=h) for h in HOWS},
    **{f"join {h}": lambda a, b, h=h: by_card(a).to_frame().join(by_card(b), how=h) for h in HOWS},
    **{
        f"joined to {h}": lambda a, b, h=h: by_card(b).to_frame().join(by_card(a), how=h)
        for h in HOWS
    },
    "merge twice": lambda a, b: a.merge(b, on="card", how="left").merge(b, on="card"),
    "merge twice, outer": lambda a, b: a.merge(b, how="outer").merge(b[::-1], how="outer"),
    "merge and group": lambda a, b: (
        a.merge(b, how="outer").groupby("card")["tag"].sum() - by_card(b)
    ),
    "merge and pivot": lambda a, b: a.merge(b, how="left").pivot_table(
        "ev", "side", "card", margins=True
    ),
    "merge sorted": lambda a, b: a.merge(b, on="card", sort=True, indicator=True),
    "merge on two": lambda a, b: a.merge(b.assign(side="x"), on=["card", "side"], how="outer"),
    "merge on other names": lambda a, b: a.merge(
        b.rename(columns={"card": "c"}), left_on="card", right_on="c"
    ),
    "merge with an index": lambda a, b: a.merge(by_card(b), left_on="card", right_index=True),
    "merge with categories": lambda a, b: a.merge(b.astype({"card": "category"}), on="card"),
    "merge ordered": lambda a, b: pd.merge_ordered(a, b, on="card"),
    "join on": lambda a, b: a.join(by_card(b), on="card"),
    "join a level": lambda a, b: a.set_index(["side", "card"]).join(by_card(b)),
    "subtract": lambda a, b: by_card(a) - by_card(b),
    "subtract from": lambda a, b: by_card(b).sub(by_card(a), fill_value=0),
    "subtract rebuilt": lambda a, b: by_card(rebuilt(a)) - by_card(b),
    "subtract a part": lambda a, b: by_card(a) - by_card(a)[::2],
    "multiply a level": lambda a, b: (
        a.groupby(["side", "card"])["ev"].sum().mul(by_card(b), level="card").dropna()
    ),
    "side by side": lambda a, b: pd.concat([by_card(a), by_card(b)], axis=1),
    "table of two": lambda a, b: pd.DataFrame({"a": by_card(a), "b": by_card(b)}),
    "combine_first": lambda a, b: by_card(a).combine_first(by_card(b)),
    "union": lambda a, b: by_card(a).index.union(by_card(b).index),
    "intersection": lambda a, b: by_card(a).index.intersection(by_card(b).index),
    "difference": lambda a, b: by_card(b).index.difference(by_card(a).index),
    "symmetric_difference": lambda a, b: by_card(a).index.symmetric_difference(by_card(b).index),
    "sort": lambda a, b: a.sort_values(["card", "ev"]),
    "sort_index": lambda a, b: by_card(a).sort_index(),
    "groupby": lambda a, b: a.groupby("card")["ev"].agg(["sum", "size"]),
    "groupby two": lambda a, b: a.groupby(["side", "card"], as_index=False)["ev"].mean(),
    "pivot": lambda a, b: a.pivot_table(index="side", columns="card", values="ev", margins=True),
    "unstack": lambda a, b: (
        a.groupby(["card", "side"])["ev"].sum().unstack(0).stack(future_stack=True)
    ),
    "crosstab": lambda a, b: pd.crosstab(a["card"], a["side"]),
    "value_counts": lambda a, b: a["card"].value_counts(),
    "count rows": lambda a, b: a[["card", "side"]].value_counts(),
    "mode": lambda a, b: a["card"].mode(),
    "get_dummies": lambda a, b: pd.get_dummies(a),
    "get_dummies of one": lambda a, b: pd.get_dummies(a["card"]),
}
SAME_ORDER = {
    "equal": lambda a, b: [a["card"] == text for text in ("K", "10", "T", "k", "x", None)],
    "unequal": lambda a, b: a["card"] != b["card"][0],
    "equal to a column": lambda a, b: a["card"] == a["card"][::-1].astype(str).set_axis(a.index),
    "a column equal to it": lambda a, b: a["card"][::-1].astype(str).set_axis(a.index) == a["card"],
    "isin": lambda a, b: a["card"].isin(b["card"]),
    "is in it": lambda a, b: b["card"].isin(a["card"]),
    "table isin": lambda a, b: a.isin({"card": b["card"].tolist()}),
    "query": lambda a, b: a.query("card == 'K' or card in ['2', '10']"),
    "replace with numbers": lambda a, b: a["card"].replace(POINTS),
    "replace and add": lambda a, b: a["card"].replace(POINTS).astype(int).sum(),
    "replace all": lambda a, b: a["card"].replace(dict(zip(ORDER, range(13), strict=True))) * 2,
    "replace with text": lambda a, b: a.replace({"10": "T", "K": "king", "Q": "J"}),
    "replace twice": lambda a, b: a["card"].replace("10", "T").replace("10", "ten"),
    "replace with a gap": lambda a, b: a["card"].replace({"A": None, "K": np.nan}).isna(),
    "replace a pattern": lambda a, b: a.replace("^[JQK]$", "paint", regex=True),
    "replace a compiled pattern": lambda a, b: a.replace(re.compile("[JQK]"), "paint", regex=True),
    "replace patterns": lambda a, b: a.replace({"card": {"^1": "one", "A": "ace"}}, regex=True),
    "map": lambda a, b: a["card"].map(POINTS | {"T": 0, "k": 1}),
    "map a series": lambda a, b: a["card"].map(by_card(b)),
    "map by it": lambda a, b: b["card"].map(by_card(a)),
    "map a function": lambda a, b: a["card"].map(len) + a["card"].apply(ORDER.index),
    "where": lambda a, b: a["card"].where(a["ev"] > 1, "other").mask(a["ev"] > 3, 0),
    "np.where": lambda a, b: np.where(a["ev"] > 1, a["card"], "other"),
    "assign": lambda a, b: assigned(a, a["ev"] > 1, "T"),
    "assign a gap": lambda a, b: assigned(a, a["ev"] > 1, None).fillna({"card": "none"}),
    "shift": lambda a, b: a["card"].shift().bfill().ffill(),
    "gaps": lambda a, b: [a["card"].shift().isna(), a["card"].shift() != "K"],
    "enlarge": lambda a, b: enlarged(by_card(a)),
    "concat": lambda a, b: pd.concat([a, b]),
    "concat after": lambda a, b: pd.concat([b, a]),
    "melt": lambda a, b: a.melt("ev"),
    "transpose": lambda a, b: a.T.T,
    "reindex": lambda a, b: by_card(a).reindex(b["card"]),
    "reindex by it": lambda a, b: by_card(b).reindex(a["card"]),
    "set a column": lambda a, b: by_card(a).to_frame().assign(tag=by_card(b)),
    "loc": lambda a, b: a.set_index("card").loc[b["card"].tolist()],
    "loc of one": lambda a, b: a.set_index("card").loc[b["card"][0]],
    "drop": lambda a, b: a.set_index("card").drop(b["card"], errors="ignore"),
    "xs": lambda a, b: a.set_index(["side", "card"]).xs(b["card"][0], level="card"),
    "rename": lambda a, b: by_card(a).rename({"10": "T", "A": 1}),
    "index equals": lambda a, b: by_card(a).index.equals(by_card(a).index.astype(str)),
    "compare": lambda a, b: by_card(a) == by_card(a.astype({"card": str})),
    "idxmax": lambda a, b: by_card(a).idxmax(),
    "unique": lambda a, b: [a["card"].unique(), a["card"].nunique(), a["card"].duplicated()],
    "factorize": lambda a, b: pd.factorize(a["card"]),
    "first": lambda a, b: a.groupby("side")["card"].agg(["first", "last", "nunique", "sum", list]),
    "join texts": lambda a, b: a.groupby("side")["card"].agg(" ".join),
    "transform": lambda a, b: a.groupby("card")["ev"].transform("sum"),
    "add": lambda a, b: "on " + a["card"] + " " + a["side"] + a["card"].shift(),
    "added to text": lambda a, b: a["side"] + a["card"],
    "sum": lambda a, b: [a["card"].sum(), a.sum(), a["card"].cumsum(), a.sum(numeric_only=True)],
    "str": lambda a, b: [a["card"].str.lower(), a["card"].str[0], a["card"].str.contains("1")],
    "str.cat": lambda a, b: a["card"].str.cat(a["side"], sep="-"),
    "str.extract": lambda a, b: a["card"].str.extract(r"(\d)"),
    "str.split": lambda a, b: a["card"].str.split("0", expand=True),
    "str.replace": lambda a, b: a["card"].str.replace("10", "T").str.len(),
    "str.get_dummies": lambda a, b: a["card"].str.get_dummies(),
    "to_numeric": lambda a, b: pd.to_numeric(a["card"], errors="coerce"),
    "astype": lambda a, b: [a["card"].astype(t) for t in (str, "string", object, "category")],
    "convert_dtypes": lambda a, b: a.convert_dtypes().infer_objects(),
    "select_dtypes": lambda a, b: [
        list(a.select_dtypes(t)) for t in ("number", ["object", "string"])
    ],
    "describe": lambda a, b: a["card"].describe()[["count", "unique", "freq"]],
    "explode": lambda a, b: a.explode("card"),
    "rows": lambda a, b: [a.to_dict("records"), a.to_numpy(), a.iloc[0], a.apply(tuple, axis=1)],
    "text": lambda a, b: [a.to_csv(), a.to_json(), by_card(a).to_json(), a.to_html()],
    "pickle": lambda a, b: pickle.loads(pickle.dumps(a.set_index("card"))),
    "read back": lambda a, b: pd.read_csv(io.StringIO(a.to_csv()), dtype=str),
    "merge with numbers": lambda a, b: a.merge(pd.DataFrame({"card": range(2, 15)}), on="card"),
    "merged into numbers": lambda a, b: pd.DataFrame({"card": [2.0, 13]}).merge(a, on="card"),
    "concat with numbers": lambda a, b: pd.concat([a["card"], pd.Series(range(2, 15))]).unique(),
    "subtract numbers": lambda a, b: len(by_card(a) - pd.Series(1, range(2, 15))),
    "rebuilt with numbers": lambda a, b: rebuilt(a)["card"].isin(range(2, 15)),
}


def plain(answer):
    """An answer as lists of texts and numbers, whatever holds them."""
    if isinstance(answer, pd.Series):
        answer = answer.to_frame("values")
    if isinstance(answer, pd.DataFrame):
        rows = [
            zip(plain(answer.columns), plain(row), strict=True) for row in answer.to_numpy(object)
        ]
        return list(zip(plain(answer.index), (sorted(row, key=str) for row in rows), strict=True))
    if isinstance(answer, dict):
        return plain(list(answer.items()))
    if pd.api.types.is_list_like(answer):
        return [plain(each) for each in answer]
    if pd.isna(answer):
        return None
    return f"text {answer}" if isinstance(answer, str) else float(answer)


def outcome(operation, ours, theirs, any_order):
    try:
        answer = operation(ours, theirs)
    except (KeyError, ValueError) as error:
        return type(error)
    if not any_order:
        return plain(answer)
    if isinstance(answer, pd.Series | pd.DataFrame) and answer.index.dtype.kind == "i":
        return Counter(str(row) for _, row in plain(answer))
    return Counter(map(str, plain(answer)))


@st.composite
def hands(draw):
    unique = draw(st.booleans())
    cards = draw(st.lists(st.sampled_from(ORDER), min_size=1, max_size=13, unique=unique))
    return draw(st.sampled_from([cards, sorted(cards), sorted(cards, key=ORDER.index)]))


@pytest.mark.parametrize("name", [*ANY_ORDER, *SAME_ORDER])
@settings(max_examples=settings().max_examples // 10)
@given(hands(), hands(), st.booleans(), st.sampled_from(["text", "objects", "cards"]))
@example(ORDER, ORDER[:5], False, "text")
@example(ORDER, sorted([*ORDER, "Joker", "Total"]), False, "objects")
@example(ORDER, ["A", *ORDER[:-1]], False, "cards")
def test_with_text(name, cards, others, aces_low, their_type):
    sides = ["xy"[n % 2] for n in range(len(cards))]
    twin = pd.DataFrame({"card": cards, "side": sides, "ev": range(len(cards))})
    theirs = pd.DataFrame({"card": others, "tag": np.arange(len(others)) + 0.5})
    if their_type == "objects":
        theirs = theirs.astype({"card": object})
    operation, any_order = (ANY_ORDER | SAME_ORDER)[name], name in ANY_ORDER
    expected = outcome(operation, twin, theirs, any_order)
    if their_type == "cards":  # They are from a game with the ace at the other end.
        theirs = theirs.assign(card=card_column(others, not aces_low))
    ours = twin.assign(card=card_column(cards, aces_low))
    assert outcome(operation, ours, theirs, any_order) == expected
