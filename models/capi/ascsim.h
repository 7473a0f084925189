/* The function of every unit, as a plain C library: libascsim_c. It has no SystemC, no time and no main().
 * Commands are built with the names in <ascsim/command_format.h>. A call that fails returns NULL or -1, and
 * ascsim_error() says why. Each model and each recording may be used by one thread at a time. */
#ifndef ASCSIM_C_API_H
#define ASCSIM_C_API_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ascsim_model ascsim_model;
typedef struct ascsim_recording ascsim_recording;

/* The reason for this thread's last failure. */
const char* ascsim_error(void);
/* Equal to ASCSIM_FORMAT_FINGERPRINT if the library and the header come from the same definitions. */
uint32_t ascsim_format_fingerprint(void);

/* The memories that one core of a product sees, all zero. KEY=VALUE words may follow the product's name:
 * "atlas-a2 ub.size_bytes=262144". */
ascsim_model* ascsim_open(const char* platform);
void ascsim_close(ascsim_model* model);

/* `space` is an ASCSIM_SPACE_ value. ASCSIM_SPACE_REGISTERS holds the registers of vector functions. */
int ascsim_write(ascsim_model* model, int space, uint64_t address, const void* data, uint64_t bytes);
int ascsim_read(ascsim_model* model, int space, uint64_t address, void* data, uint64_t bytes);

/* Executes ASCSIM_COMMAND_BYTES bytes, and returns the number of separate stretches of memory that it wrote.
 * It refuses a command that breaks a rule by itself. A vector function is a series of ASCSIM_OP_MICRO commands. */
int ascsim_execute(ascsim_model* model, const void* command);
/* One of those stretches, in order of memory and address. */
int ascsim_written(const ascsim_model* model, int index, int* space, uint64_t* address, uint64_t* bytes);

/* Refuses a truncated, damaged or foreign file. */
ascsim_recording* ascsim_recording_open(const char* path);
void ascsim_recording_close(ascsim_recording* recording);
/* "fixpipe", "vector" and so on. */
const char* ascsim_recording_unit(const ascsim_recording* recording);
/* A model of the recorded chip. It belongs to the recording. */
ascsim_model* ascsim_recording_model(ascsim_recording* recording);

/* Moves to the next command and copies it out. Returns 1, or 0 at the end. The calls below are about that command. */
int ascsim_recording_next(ascsim_recording* recording, void* command);
/* The call, its kernel line, core and cycle. */
const char* ascsim_recording_origin(const ascsim_recording* recording);
/* Writes its inputs to the recording's model, and returns the number of stretches in its expected output. */
int ascsim_recording_load(ascsim_recording* recording);
int ascsim_recording_output(const ascsim_recording* recording, int index, int* space, uint64_t* address,
                            uint64_t* bytes);
/* Returns one expected byte of a stretch. */
int ascsim_recording_output_byte(const ascsim_recording* recording, int index, uint64_t offset);

#ifdef __cplusplus
}
#endif

#endif
