"""docs/support.md is generated, and must follow the code."""

import support


def test_the_support_table_is_current():
    assert support.PAGE.read_text() == support.page(), "run scripts/support.py"


def test_products_come_from_definitions_and_guards():
    products = support.Products()
    assert products.of("Atomics", "AtomicAdd") == {"350"}
    assert products.of("Data movement", "SetPadValue") == {"200i-a2", "a2", "a3", "350"}
    assert "inference-vector" not in products.of("Cube", "Mmad")
