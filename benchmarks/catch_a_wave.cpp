// Catch a Wave's EV at 8 decks, to six places, by a plain memoized recursion. Deuces are rank 0.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <unordered_map>

using Gone = uint64_t;  // The cards gone are counted in four bits for each rank.
std::unordered_map<Gone, double> dealers, players;
int count(Gone gone, int rank) { return gone >> 4 * rank & 15; }
Gone with(Gone gone, int rank) { return gone + (1ULL << 4 * rank); }
double chance(Gone gone, int n, int rank) { return (32.0 - count(gone, rank)) / (416 - n); }

// A box's EV as the dealer calls on `card`, with `n` cards gone. It has `lead` cards more than she.
// Once 14 are gone they are put back, and so is every later card.
double dealer(Gone gone, int n, int card, int lead) {
    if (lead < -10) return 0;  // A hand this long is too rare to reach the sixth place.
    Gone key = gone << 8 | card << 4 | (lead + 10);
    if (auto found = dealers.find(key); found != dealers.end()) return found->second;
    double ev = 0;
    for (int r = 0; r < 13; r++) {
        double p = chance(gone, n, r);
        if (card <= 5 ? r <= card : r >= card) ev += p;
        else if (r >= 3 && r <= 8) ev += p * std::max(lead - 1, -1);
        else if (n == 14 || n == 0) ev += p * dealer(0, 0, r, lead - 1);
        else {
            Gone next = with(gone, r);  // She now stands on any 5 to 10, so those count as one rank.
            for (int m = 4; m <= 8; m++) next += count(next, m) * (with(0, 3) - with(0, m));
            ev += p * dealer(next, n + 1, r, std::max(lead - 1, 0));
        }
    }
    return dealers[key] = ev;
}

// The EV of best play for a box of `held` cards that ends in `card`, against the dealer's `up`.
double player(Gone gone, int held, int card, int up) {
    if (held == 7) return 6;
    Gone key = gone << 8 | card << 4 | up;
    if (auto found = players.find(key); found != players.end()) return found->second;
    double hi = -1, low = -1;
    for (int r = 0; r < 13; r++)
        if (r != card)
            (r > card ? hi : low) += chance(gone, held + 1, r) * (1 + player(with(gone, r), held + 1, r, up));
    return players[key] = std::max({hi, low, dealer(gone, held + 1, up, held - 1)});
}

int main() {
    double ev = 0;
    for (int card = 0; card < 13; card++)
        for (int up = 0; up < 13; up++)
            ev += chance(0, 0, card) * chance(with(0, card), 1, up) * player(with(with(0, card), up), 1, card, up);
    printf("%.9f\n", ev);
}
