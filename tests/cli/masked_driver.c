/* Runs masked_sbox on every input. Prints how many random words a call takes, and then the table.
 * Define INPUTS, OUTPUTS and SHARES. With an argument, out is the same array as in. */
#include <stdint.h>
#include <stdio.h>

void masked_sbox(uint32_t out[][SHARES], const uint32_t in[][SHARES], uint32_t (*random)(void));

static uint32_t state = 1;
static unsigned drawn;

static uint32_t next_word(void)
{
    drawn++;
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return state;
}

int main(int argc, char **argv)
{
    uint32_t in[16][SHARES], apart[16][SHARES];
    uint32_t (*out)[SHARES] = argc > 1 ? in : apart;
    (void)argv;
    for (uint32_t first = 0; first < 1u << INPUTS; first += 32) {
        for (int bit = 0; bit < INPUTS; bit++) {
            in[bit][0] = 0;
            for (uint32_t lane = 0; lane < 32; lane++)
                in[bit][0] |= ((first + lane) >> bit & 1) << lane;
            for (int share = 1; share < SHARES; share++) {
                in[bit][share] = next_word();
                in[bit][0] ^= in[bit][share];
            }
        }
        drawn = 0;
        masked_sbox(out, (const uint32_t (*)[SHARES])in, next_word);
        if (first == 0)
            printf("%u\n", drawn);
        for (uint32_t lane = 0; lane < 32 && lane < 1u << INPUTS; lane++) {
            unsigned entry = 0;
            for (int bit = 0; bit < OUTPUTS; bit++)
                for (int share = 0; share < SHARES; share++)
                    entry ^= (out[bit][share] >> lane & 1) << bit;
            printf("%u\n", entry);
        }
    }
    return 0;
}
