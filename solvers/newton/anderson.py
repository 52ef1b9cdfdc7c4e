"""Anderson (1965) mixing: of an iteration's last results, the mixture whose step is shortest."""

from shrinklab.solvers.arrays import Floats
from shrinklab.solvers.jit import inner_kernel
from shrinklab.solvers.lanes import filled, load, store


@inner_kernel
def find_shares(steps: Floats, products: Floats, shares: Floats) -> None:
    """Write the shares, which sum to 1 in each lane. Steps that depend on each other give NaN."""
    count = len(shares)
    for a in range(count):
        for b in range(a + 1):
            total = filled(products, 0)
            for j in range(steps.shape[1]):
                total += load(steps, (a, j)) * load(steps, (b, j))
            total = total * (1 + 1e-11) if a == b else total
            store(products, (a, b), total)
            store(products, (b, a), total)
        store(shares, a, 1)
    for a in range(count):  # Gauss–Jordan
        for b in range(count):
            if b != a:
                ratio = load(products, (b, a)) / load(products, (a, a))
                store(shares, b, load(shares, b) - ratio * load(shares, a))
                for c in range(a + 1, count):
                    store(products, (b, c), load(products, (b, c)) - ratio * load(products, (a, c)))
    total = filled(products, 0)
    for a in range(count):
        store(shares, a, load(shares, a) / load(products, (a, a)))
        total += load(shares, a)
    for a in range(count):
        store(shares, a, load(shares, a) / total)
