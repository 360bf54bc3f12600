#include "check.h"

#include <dirent.h>

char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    fseek(file, 0, SEEK_END);
    *size = (size_t)ftell(file);
    rewind(file);
    char *bytes = calloc(*size + 1, 1);
    CHECK(fread(bytes, 1, *size, file) == *size, "%s cannot be read", path);
    fclose(file);
    return bytes;
}

static void read_asset(void *folder, const char *name, SeamkitReply *reply) {
    char path[4096];
    size_t size;
    snprintf(path, sizeof path, "%s/%s", (const char *)folder, name);
    char *bytes = read_file(path, &size);
    if (bytes) OK(seamkit_reply_bytes(reply, (const uint8_t *)bytes, size));
    free(bytes);
}

static void list_assets(void *folder, const char *name, SeamkitReply *reply) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", (const char *)folder, name);
    DIR *all = opendir(path);
    if (!all) return;
    for (struct dirent *entry; (entry = readdir(all));) {
        snprintf(path, sizeof path, "%s%s", entry->d_name, entry->d_type == DT_DIR ? "/" : "");
        if (path[0] != '.') OK(seamkit_reply_name(reply, path));
    }
    closedir(all);
}

SeamkitFiles files_in(const char *folder) {
    return (SeamkitFiles){(void *)folder, read_asset, list_assets};
}

SeamkitTerrain *load_through_callbacks(const char *folder, const char *name) {
    char path[4096];
    size_t size;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    char *bytes = read_file(path, &size);
    CHECK(bytes, "there is no %s", path);
    SeamkitFiles files = files_in(folder);
    SeamkitTerrain *terrain;
    OK(seamkit_terrain_from_bytes((const uint8_t *)bytes, size, name, &files, &terrain));
    free(bytes);
    return terrain;
}

double height_at(const SeamkitTerrain *terrain, double x, double z) {
    double height;
    bool found;
    OK(seamkit_terrain_height(terrain, x, z, &height, &found));
    CHECK(found, "there is no ground at %f, %f", x, z);
    return height;
}
