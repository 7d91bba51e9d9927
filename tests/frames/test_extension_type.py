"""A card column passes pandas' own tests for a type of column."""

import operator

import pandas as pd
import pytest
from pandas.tests.extension import base
from pandas.tests.extension.conftest import *  # noqa: F403

from analyzer import Rank
from analyzer.frames.card_columns import CardDtype, card_column

pytestmark = pytest.mark.slow

CARDS = "9 J 2 10 A 3 K 8 Q 4 7 5 6".split()  # noqa: SIM905
LENGTH = 100 if pd.__version__ < "3" else 10


def column(*cards):
    return card_column(cards, aces_low=False)


@pytest.fixture
def dtype():
    return CardDtype()


@pytest.fixture
def data():
    return column(*(CARDS * 8)[:LENGTH])


@pytest.fixture
def data_missing():
    return column(None, "K")


@pytest.fixture
def data_for_sorting():
    return column("10", "A", "9")


@pytest.fixture
def data_missing_for_sorting():
    return column("10", None, "9")


@pytest.fixture
def data_for_grouping():
    return column("10", "10", None, None, "9", "9", "10", "A")


@pytest.fixture
def na_cmp():
    return lambda left, right: pd.isna(left) and pd.isna(right)


def fixture(name, *values):
    """pandas defines these fixtures beside settings that would change all of our tests."""
    return pytest.fixture(lambda request: request.param, params=values, name=name)


ARITHMETIC = "add", "sub", "mul", "truediv", "floordiv", "mod", "pow"
FIXTURES = {
    "all_arithmetic_operators": [f"__{r}{name}__" for name in ARITHMETIC for r in ("", "r")],
    "all_boolean_reductions": ["all", "any"],
    "all_numeric_accumulations": ["cumsum", "cumprod", "cummin", "cummax"],
    "all_numeric_reductions": ["sum", "max", "min", "mean", "prod", "std", "median"],
    "comparison_op": [getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")],
    "sort_by_key": [None, lambda values: values],
}
globals().update({name: fixture(name, *values) for name, values in FIXTURES.items()})


DIFFERENCES = {
    "A card column is text.": "is_not_string_type plot_on_y_axis map reduce_array",
    "It holds whatever a column of objects can.": "setitem_invalid insert_invalid",
    "A sum of cards is plain text.": "reduce_frame combine_add add_series_with_extension_array",
    "Parquet must be given a name that pandas knows.": "str from_dtype check_dtype",
    "Joined to objects, cards stay cards.": "concat_mixed_dtypes",
}


@pytest.fixture(autouse=True)
def _different_on_purpose(request):
    for reason, names in DIFFERENCES.items():
        if request.node.originalname.removeprefix("test_") in names.split():
            request.applymarker(pytest.mark.xfail(reason=reason))


class TestCards(base.ExtensionTests):
    def _supports_accumulation(self, ser, op_name):
        return op_name != "cumprod"

    def check_accumulate(self, ser, op_name, skipna):
        expected = getattr(ser.astype(object), op_name)(skipna=skipna)
        assert getattr(ser, op_name)(skipna=skipna).tolist() == expected.tolist()

    def _supports_reduction(self, ser, op_name):
        return op_name in ("sum", "max", "min", "any", "all")

    def check_reduce(self, ser, op_name, skipna):
        in_order = sorted(ser, key=lambda card: Rank.parse(card))
        expected = {"min": in_order[0], "max": in_order[-1], "sum": "".join(ser)}
        assert getattr(ser, op_name)() == expected.get(op_name, True)

    def _get_expected_exception(self, op_name, obj, other):
        return None if op_name in ("__add__", "__radd__") else TypeError

    def _cast_pointwise_result(self, op_name, obj, other, pointwise_result):
        return pointwise_result.astype(object if "add" in op_name else bool)
