// Works out the pinned digests from what the C interface gives:  digests PINNED.json FOLDER_OF_WORLDS
// A world that is a file is read both from its path and through the callbacks.
#include <cjson/cJSON.h>
#include <openssl/sha.h>

#include "check.h"

enum { BASE, HEIGHTS, NORMALS, COLOURS, SURFACES, GROUND, LEVELS, WATER, SCATTER, MATERIALS, QUANTITIES };
static const char *const NAMES[QUANTITIES] = {"base",        "heights",      "normals",    "colours", "surfaces",
                                              "ground mesh", "water levels", "water mesh", "scatter", "materials"};

static int compared, different;

static void put(FILE *stream, const void *items, size_t size, size_t count) {
    if (count) fwrite(items, size, count, stream);
}

#define PUT(stream, items, count) put(stream, items, sizeof *(items), count)

static void put_mesh(FILE *stream, const SeamkitMesh *mesh) {
    PUT(stream, mesh->positions, mesh->vertex_count);
    PUT(stream, mesh->indices, mesh->index_count);
}

static void put_scatter(FILE *stream, const SeamkitScatter *scatter) {
    const SeamkitInstance *first = scatter->instances;
    size_t count = scatter->instance_count;
    for (size_t n = 0; n < count; n++) PUT(stream, &first[n].id, 1);
    for (size_t n = 0; n < count; n++) PUT(stream, &first[n].position, 1);
    for (size_t n = 0; n < count; n++) PUT(stream, &first[n].rotation, 1);
    for (size_t n = 0; n < count; n++) PUT(stream, &first[n].scale, 1);
    for (size_t n = 0; n < count; n++) PUT(stream, &first[n].tint, 1);
}

static void put_chunk(FILE **streams, const SeamkitTerrain *terrain, SeamkitChunkPos pos, const cJSON *materials) {
    SeamkitChunk *chunk;
    SeamkitMeshes *meshes;
    OK(seamkit_terrain_chunk(terrain, pos, &chunk));
    OK(seamkit_terrain_meshes(terrain, pos, 0, false, &meshes));
    size_t count = chunk->vertex_count;
    PUT(streams[BASE], chunk->base, count);
    PUT(streams[HEIGHTS], chunk->heights, count);
    PUT(streams[NORMALS], chunk->normals, count);
    PUT(streams[COLOURS], chunk->colours, count);
    PUT(streams[SURFACES], chunk->surfaces, count * SEAMKIT_SURFACE_COUNT);
    PUT(streams[LEVELS], chunk->water, count);
    put_mesh(streams[GROUND], &meshes->ground);
    put_mesh(streams[WATER], &meshes->water);
    for (size_t n = 0; n < chunk->scatter_count; n++) put_scatter(streams[SCATTER], &chunk->scatter[n]);
    for (size_t n = 0; n < chunk->material_count; n++) {
        const cJSON *name;
        cJSON_ArrayForEach(name, materials) {
            if (strcmp(name->valuestring, chunk->materials[n].name) != 0) continue;
            PUT(streams[MATERIALS], chunk->materials[n].weights, count);
        }
    }
    seamkit_free(meshes);
    seamkit_free(chunk);
}

static void compare(const cJSON *pinned, SeamkitTerrain *terrain) {
    FILE *streams[QUANTITIES];
    char *bytes[QUANTITIES];
    size_t sizes[QUANTITIES];
    for (int n = 0; n < QUANTITIES; n++) streams[n] = open_memstream(&bytes[n], &sizes[n]);
    const cJSON *materials = cJSON_GetObjectItem(pinned, "materials"),
                *digests = cJSON_GetObjectItem(pinned, "digests");
    SeamkitSummary *summary;
    OK(seamkit_terrain_summary(terrain, &summary));
    for (SeamkitChunkPos pos = summary->first_chunk; pos.z <= summary->last_chunk.z; pos.z++) {
        for (pos.x = summary->first_chunk.x; pos.x <= summary->last_chunk.x; pos.x++) {
            bool contains;
            OK(seamkit_terrain_contains(terrain, pos, &contains));
            if (contains) put_chunk(streams, terrain, pos, materials);
        }
    }
    seamkit_free(summary);
    seamkit_free(terrain);

    int quantities = materials ? QUANTITIES : MATERIALS;
    EXPECT(cJSON_GetArraySize(digests) == quantities);
    for (int n = 0; n < QUANTITIES; n++) fclose(streams[n]);
    for (int n = 0; n < quantities; n++, compared++) {
        unsigned char hash[SHA256_DIGEST_LENGTH];
        char found[64];
        SHA256((const unsigned char *)bytes[n], sizes[n], hash);
        int length = sprintf(found, "%zu ", sizes[n]);
        for (int at = 0; at < 8; at++) length += sprintf(found + length, "%02x", hash[at]);
        const char *wanted = cJSON_GetObjectItem(digests, NAMES[n])->valuestring;
        if (strcmp(found, wanted) == 0) continue;
        printf("%s, %s: %s, not %s\n", cJSON_GetObjectItem(pinned, "name")->valuestring, NAMES[n], found, wanted);
        different++;
    }
    for (int n = 0; n < QUANTITIES; n++) free(bytes[n]);
}

static SeamkitTerrain *load_lines(const cJSON *lines) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    const cJSON *line;
    cJSON_ArrayForEach(line, lines) fprintf(stream, "%s\n", line->valuestring);
    fclose(stream);
    SeamkitTerrain *terrain;
    OK(seamkit_terrain_from_bytes((const uint8_t *)text, size, "pinned", NULL, &terrain));
    free(text);
    return terrain;
}

int main(int count, char **arguments) {
    CHECK(count == 3, "give pinned.json and the folder of its worlds");
    size_t size;
    char *text = read_file(arguments[1], &size);
    cJSON *cases = cJSON_Parse(text);
    const cJSON *pinned;
    cJSON_ArrayForEach(pinned, cases) {
        const char *file = cJSON_GetStringValue(cJSON_GetObjectItem(pinned, "file"));
        if (!file) {
            compare(pinned, load_lines(cJSON_GetObjectItem(pinned, "world")));
            continue;
        }
        char path[4096];
        SeamkitTerrain *terrain;
        snprintf(path, sizeof path, "%s/%s", arguments[2], file);
        OK(seamkit_terrain_load(path, &terrain));
        compare(pinned, terrain);
        compare(pinned, load_through_callbacks(arguments[2], file));
    }
    printf("C: %d worlds, %d digests compared, %d differ\n", cJSON_GetArraySize(cases), compared, different);
    cJSON_Delete(cases);
    free(text);
    return compared == 0 || different > 0;
}
