// What all the C proofs share.
#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "seamkit.h"

// The x at which the world in engines/proof starts.
#define WEST 5000000.0

#define CHECK(condition, ...)                                                                                          \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            fprintf(stderr, "%s:%d: ", __FILE__, __LINE__);                                                            \
            fprintf(stderr, __VA_ARGS__);                                                                              \
            fputc('\n', stderr);                                                                                       \
            fflush(stdout);                                                                                            \
            _Exit(1);                                                                                                  \
        }                                                                                                              \
    } while (0)

#define EXPECT(condition) CHECK(condition, "this is false: %s", #condition)

#define OK(call)                                                                                                       \
    do {                                                                                                               \
        SeamkitError *failure = (call);                                                                                \
        CHECK(!failure, "%s", failure->message);                                                                       \
    } while (0)

// The caller frees the bytes, which end in a 0 that `size` does not count. They are null if there is no such file.
char *read_file(const char *path, size_t *size);

// The files of a folder, as an engine's assets would hand them over.
SeamkitFiles files_in(const char *folder);

// Loads a world from its bytes, and its files through the callbacks.
SeamkitTerrain *load_through_callbacks(const char *folder, const char *name);

double height_at(const SeamkitTerrain *terrain, double x, double z);

#endif
