#include "pieces.h"

size_t uploaded_bytes;
// It is not static, so that no compiler leaves out the copies.
char staging[16 << 20];

static void upload(const void *from, size_t size) {
    for (size_t done = 0, step; done < size; done += step, uploaded_bytes += step) {
        size_t at = uploaded_bytes % sizeof staging;
        step = size - done < sizeof staging - at ? size - done : sizeof staging - at;
        memcpy(staging + at, (const char *)from + done, step);
    }
}

#define UPLOAD(items, count) upload(items, sizeof *(items) * (count))

static void upload_mesh(const SeamkitMesh *mesh) {
    UPLOAD(mesh->positions, mesh->vertex_count);
    UPLOAD(mesh->normals, mesh->vertex_count);
    UPLOAD(mesh->colours, mesh->vertex_count);
    UPLOAD(mesh->indices, mesh->index_count);
}

static void upload_image(const SeamkitImage *image) {
    UPLOAD(image->bytes, (size_t)4 * image->width * image->height * image->layer_count);
}

static void upload_ground(const SeamkitGround *ground) {
    upload_mesh(&ground->mesh);
    upload_mesh(&ground->water);
    upload_mesh(&ground->bridges);
    UPLOAD(ground->morphs, ground->mesh.vertex_count);
    UPLOAD(ground->water_depths, ground->water.vertex_count);
    upload_image(&ground->weights);
    upload_image(&ground->water_image);
    upload_image(&ground->far_image);
    upload_image(&ground->far_morph_image);
}

static void upload_props(const SeamkitProps *props) {
    static uint64_t known[4096];
    static size_t known_count;
    UPLOAD(props->instances, props->instance_count);
    for (size_t n = 0; n < known_count; n++) {
        if (known[n] == props->mesh_key) return;
    }
    EXPECT(known_count < sizeof known / sizeof *known);
    known[known_count++] = props->mesh_key;
    for (size_t n = 0; n < props->part_count; n++) {
        const SeamkitPropPart *part = &props->parts[n];
        upload_mesh(&part->mesh);
        upload_image(&part->image);
        if (part->image.bytes) UPLOAD(part->uvs, part->mesh.vertex_count);
    }
}

void upload_piece(const SeamkitSceneEvent *event) {
    if (event->palette) {
        UPLOAD(event->palette->colour_height, event->palette->layer_bytes * event->palette->layer_count);
        UPLOAD(event->palette->normal_roughness, event->palette->layer_bytes * event->palette->layer_count);
    }
    if (event->ground) upload_ground(event->ground);
    if (event->props) upload_props(event->props);
    if (event->layer) UPLOAD(event->layer->instances, event->layer->instance_count);
}

void upload_colliders(const SeamkitColliders *colliders) {
    UPLOAD(colliders->ground.positions, colliders->ground.vertex_count);
    UPLOAD(colliders->ground.indices, colliders->ground.index_count);
    UPLOAD(colliders->bridges.positions, colliders->bridges.vertex_count);
    UPLOAD(colliders->bridges.indices, colliders->bridges.index_count);
    UPLOAD(colliders->obstacles, colliders->obstacle_count);
}

static void check_mesh(const SeamkitMesh *mesh) {
    EXPECT(mesh->index_count % 3 == 0 && !mesh->positions == !mesh->vertex_count);
    for (size_t n = 0; n < mesh->index_count; n++) EXPECT(mesh->indices[n] < mesh->vertex_count);
}

static void check_ground(const SeamkitGround *ground) {
    check_mesh(&ground->mesh);
    check_mesh(&ground->water);
    check_mesh(&ground->bridges);
    for (size_t n = 0; n < ground->mesh.vertex_count; n++) {
        SeamkitFloat3 at = ground->mesh.positions[n];
        EXPECT(at.x >= 0 && at.z >= 0 && at.x <= ground->size && at.z <= ground->size);
        EXPECT(at.y >= ground->lowest && at.y <= ground->highest);
        EXPECT(ground->is_far || ground->morphs[n].x == at.y);
    }
    EXPECT(ground->weights.layer_count > 0 && ground->weights.height == ground->weights.width + 1);
    EXPECT(ground->far_image.layer_count == (ground->is_far ? 2u : 0u));
    EXPECT(ground->far_morph_image.layer_count == ground->far_image.layer_count);
}

static void check_props(const SeamkitProps *props) {
    EXPECT(props->part_count > 0 && props->instance_count > 0);
    EXPECT(!props->layer == (props->kind == SEAMKIT_PROPS_KIND_COVER));
    for (size_t n = 0; n < props->part_count; n++) check_mesh(&props->parts[n].mesh);
    for (size_t n = 0; n < props->instance_count; n++) {
        SeamkitFloat3 at = props->instances[n].position;
        SeamkitFloat4 turn = props->instances[n].rotation;
        EXPECT(at.x >= props->least.x && at.y >= props->least.y && at.z >= props->least.z);
        EXPECT(at.x <= props->greatest.x && at.y <= props->greatest.y && at.z <= props->greatest.z);
        EXPECT(fabsf(turn.x * turn.x + turn.y * turn.y + turn.z * turn.z + turn.w * turn.w - 1) < 0.001f);
    }
}

void check_piece(const SeamkitSceneEvent *event) {
    EXPECT(!event->palette == (event->kind != SEAMKIT_SCENE_EVENT_KIND_ADD_PALETTE));
    EXPECT(!event->ground == (event->kind != SEAMKIT_SCENE_EVENT_KIND_ADD_GROUND));
    EXPECT(!event->props == (event->kind != SEAMKIT_SCENE_EVENT_KIND_ADD_PROPS));
    EXPECT(!event->layer == (event->kind != SEAMKIT_SCENE_EVENT_KIND_ADD_LAYER));
    if (event->palette) {
        size_t pixels = 0;
        for (size_t side = event->palette->size; side; side /= 2) pixels += side * side;
        EXPECT(event->palette->layer_bytes == 4 * pixels && event->palette->layer_count >= SEAMKIT_SURFACE_COUNT);
    }
    if (event->ground) check_ground(event->ground);
    if (event->props) check_props(event->props);
}
