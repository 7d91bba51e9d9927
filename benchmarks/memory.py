"""Peak memory of a counting study at its usual size, and at ten times that. About five minutes.

python benchmarks/memory.py
"""

import resource
import subprocess
import sys


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )


def study(shoes):
    from analyzer import CardSharks, Shoe, count_study

    found = count_study(
        CardSharks(), Shoe.decks(4), penetration=0.5, shoes=shoes, seed=1, workers=1
    )
    found.summary(), found.by_depth(), found.by_penetration()
    print(peak_megabytes())


if __name__ == "__main__":
    if sys.argv[1:]:
        study(int(sys.argv[1]))
    else:
        runs = (subprocess.check_output([sys.executable, __file__, n]) for n in ("100", "1000"))
        usual, large = map(float, runs)
        print(f"100 shoes: {usual:.0f} MB. 1,000 shoes: {large:.0f} MB. Ratio: {large / usual:.2f}")
