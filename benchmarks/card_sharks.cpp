// Card Sharks' EV at 8 decks, by a plain memoized recursion. Deuces are rank 0.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <unordered_map>

using Gone = uint64_t;  // The cards gone are counted in four bits for each rank.
std::unordered_map<Gone, double> known;
Gone with(Gone gone, int rank) { return gone + (1ULL << 4 * rank); }
double chance(Gone gone, int n, int rank) { return (32.0 - (gone >> 4 * rank & 15)) / (416 - n); }

// The EV of best play on `card`, with `n` cards gone and `right` calls made.
double best(Gone gone, int n, int card, int right, bool may_switch) {
    if (right == 6) return 3;
    Gone key = gone << 8 | card << 4 | right << 1 | may_switch;
    if (auto found = known.find(key); found != known.end()) return found->second;
    double wrong = right < 3 ? -1 : 1, hi = wrong, low = wrong, switched = 0;
    for (int r = 0; r < 13; r++) {
        double p = chance(gone, n, r);
        if (r != card)
            (r > card ? hi : low) += p * (best(with(gone, r), n + 1, r, right + 1, right == 2) - wrong);
        if (may_switch) switched += p * best(with(gone, r), n + 1, r, right, false);
    }
    return known[key] = std::max({hi, low, may_switch ? switched : wrong});
}

int main() {
    double ev = 0;
    for (int r = 0; r < 13; r++) ev += chance(0, 0, r) * best(with(0, r), 1, r, 0, true);
    printf("%.9f\n", ev);
}
