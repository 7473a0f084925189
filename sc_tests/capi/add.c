/* A C program with its own main(): one Add through the library. */
#include <ascsim/ascsim.h>
#include <ascsim/command_format.h>
#include <stdio.h>
#include <string.h>

static unsigned char command[ASCSIM_COMMAND_BYTES];

static void put(size_t offset, size_t size, uint64_t value) { memcpy(command + offset, &value, size < 8 ? size : 8); }
#define PUT(field, value) put(ASCSIM_##field##_OFFSET, ASCSIM_##field##_SIZE, value)

int main(void) {
    const float a[3] = {1.5F, -2, 1e30F}, b[3] = {2, 0.25F, 1};
    float sum[4] = {0};
    ascsim_model* model = ascsim_open("atlas-a2");

    PUT(OPCODE, ASCSIM_OP_VECTOR_ADD);
    PUT(OPERAND0_SPACE, ASCSIM_SPACE_UB), PUT(OPERAND0_TYPE, ASCSIM_TYPE_FLOAT), PUT(OPERAND0_ADDRESS, 0);
    PUT(OPERAND1_SPACE, ASCSIM_SPACE_UB), PUT(OPERAND1_TYPE, ASCSIM_TYPE_FLOAT), PUT(OPERAND1_ADDRESS, 256);
    PUT(OPERAND2_SPACE, ASCSIM_SPACE_UB), PUT(OPERAND2_TYPE, ASCSIM_TYPE_FLOAT), PUT(OPERAND2_ADDRESS, 512);
    PUT(OPERAND3_SPACE, ASCSIM_SPACE_NONE), PUT(OPERAND4_SPACE, ASCSIM_SPACE_NONE);
    PUT(VECTOR_MASK, 7), PUT(VECTOR_REPEATS, 1);

    if (ascsim_format_fingerprint() != ASCSIM_FORMAT_FINGERPRINT ||
        ascsim_write(model, ASCSIM_SPACE_UB, 256, a, sizeof a) < 0 ||
        ascsim_write(model, ASCSIM_SPACE_UB, 512, b, sizeof b) < 0 || ascsim_execute(model, command) < 0 ||
        ascsim_read(model, ASCSIM_SPACE_UB, 0, sum, sizeof sum) < 0) {
        fprintf(stderr, "%s\n", ascsim_error());
        return 1;
    }
    printf("%g %g %g %g\n", sum[0], sum[1], sum[2], sum[3]);
    ascsim_close(model);
    return 0;
}
