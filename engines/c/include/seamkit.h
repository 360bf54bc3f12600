// seamkit's C interface, for C99 and C++. cbindgen writes this file from engines/c/src, so do not edit it.
// It is licensed under MIT or Apache-2.0, as you choose.
//
// Errors.    A function that can fail returns null on success, and else a SeamkitError. No panic leaves the library.
// Owners.    The error that a function returns is yours, and so is what it gives through a pointer to a pointer. Free
//            each once, with seamkit_free. All that it points to is read-only, and lasts until then, even if the handle
//            that gave it is freed first. After a failure, such a result is null.
// Arguments. The library copies what it keeps of them. Null is refused unless a function allows it, as is a number that
//            is out of range. Text is UTF-8 that ends in a 0, on Windows too. An empty list has a null pointer.
// Threads.   Any thread may make any call, but none may use a thing while or after another frees it. The library's own
//            threads never call your code. Keep the library loaded until the process ends.
// Frame.     It is right-handed with y up, in metres. Doubles are world metres, and floats count from a nearby corner.

#ifndef SEAMKIT_H
#define SEAMKIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How many surfaces there are.
#define SEAMKIT_SURFACE_COUNT 8

// The metres along a chunk's side.
#define SEAMKIT_CHUNK_SIZE 64

// Rises when a function or the layout of a struct changes, after which a program must be compiled again.
#define SEAMKIT_ABI_VERSION 1

// The sorts of failure.
enum SeamkitErrorKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // An argument is null, out of range or not UTF-8.
    SEAMKIT_ERROR_KIND_ARGUMENT = 1,
    // A world file, a file that it names or an edit's text cannot be used.
    SEAMKIT_ERROR_KIND_FILE = 2,
    // The chunk is not in the world.
    SEAMKIT_ERROR_KIND_OUTSIDE = 3,
    // A kit broke the contract in a chunk or a far tile, which cannot be built.
    SEAMKIT_ERROR_KIND_FAULT = 4,
    // An edit was refused. Nothing has changed.
    SEAMKIT_ERROR_KIND_EDIT = 5,
    // A bug in seamkit. Free the handle that the call was made on.
    SEAMKIT_ERROR_KIND_PANIC = 6,
    // The system would not start a thread.
    SEAMKIT_ERROR_KIND_SYSTEM = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SeamkitErrorKind SeamkitErrorKind;
#else
typedef uint32_t SeamkitErrorKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The broad kinds of ground.
enum SeamkitSurface
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SEAMKIT_SURFACE_GRASS = 0,
    SEAMKIT_SURFACE_DIRT = 1,
    SEAMKIT_SURFACE_ROCK = 2,
    SEAMKIT_SURFACE_SAND = 3,
    SEAMKIT_SURFACE_SNOW = 4,
    SEAMKIT_SURFACE_GRAVEL = 5,
    SEAMKIT_SURFACE_CORAL = 6,
    SEAMKIT_SURFACE_LAVA = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SeamkitSurface SeamkitSurface;
#else
typedef uint32_t SeamkitSurface;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a `SeamkitColliderEvent` asks for.
enum SeamkitColliderEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Put `colliders` at the chunk's corner, in the place of any that it has. Wake the bodies that lay on those.
    SEAMKIT_COLLIDER_EVENT_KIND_LOAD = 0,
    // Remove the chunk's colliders.
    SEAMKIT_COLLIDER_EVENT_KIND_DROP = 1,
    // Log `error`. A kit broke the contract in the chunk, which has no colliders.
    SEAMKIT_COLLIDER_EVENT_KIND_ERROR = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SeamkitColliderEventKind SeamkitColliderEventKind;
#else
typedef uint32_t SeamkitColliderEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a `SeamkitSceneEvent` asks for.
enum SeamkitSceneEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Upload `palette`. Each ground uses the last palette that was added before it.
    SEAMKIT_SCENE_EVENT_KIND_ADD_PALETTE = 0,
    // Create `ground`, and keep it hidden.
    SEAMKIT_SCENE_EVENT_KIND_ADD_GROUND = 1,
    // Create `props`, and keep them hidden.
    SEAMKIT_SCENE_EVENT_KIND_ADD_PROPS = 2,
    // Create your own objects for `layer`, and keep them hidden.
    SEAMKIT_SCENE_EVENT_KIND_ADD_LAYER = 3,
    // Show `shown` and delete `removed`, all in one frame. No frame then has a crack, a hole or an overlap.
    SEAMKIT_SCENE_EVENT_KIND_SWAP = 4,
    // Log `error`. The rest of the scene goes on.
    SEAMKIT_SCENE_EVENT_KIND_ERROR = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SeamkitSceneEventKind SeamkitSceneEventKind;
#else
typedef uint32_t SeamkitSceneEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an instance's `limit` means. Scale each by the distance from the camera to its foot, and none pops.
enum SeamkitPropsKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A chunk's scatter. Scale it by `1 - smoothstep(0.9 * limit, limit, distance)`.
    SEAMKIT_PROPS_KIND_SCATTER = 0,
    // A far tile's trees. Scale them so too, with the distance on the map.
    SEAMKIT_PROPS_KIND_FAR_TREES = 1,
    // Ground cover. The limit is its rank, from 0 to 1: the higher that is, the nearer it vanishes.
    SEAMKIT_PROPS_KIND_COVER = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SeamkitPropsKind SeamkitPropsKind;
#else
typedef uint32_t SeamkitPropsKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Says which chunks' colliders to load, replace and drop as bodies move and the terrain is edited. A thread of its own
// builds them ahead. Calls on it from several threads take turns.
typedef struct SeamkitColliderStream SeamkitColliderStream;

// Takes a callback's answer. It is the library's, and lasts until the callback returns.
typedef struct SeamkitReply SeamkitReply;

// All that an engine draws of a terrain round a camera: ground, water, bridges, far tiles, scatter and ground cover.
// Its own threads build the pieces and lay them out for a GPU. Calls on it from several threads take turns.
typedef struct SeamkitScene SeamkitScene;

// A world in a running game. It builds chunks as they are needed, answers queries and takes edits. Any number of
// threads can call it at once.
typedef struct SeamkitTerrain SeamkitTerrain;

// Why a call failed.
typedef struct {
    // What sort of failure it is.
    SeamkitErrorKind kind;
    // The line at fault in a world file or an edit's text, from 1. It is 0 if there is none.
    uint32_t line;
    // The column at fault, in characters from 1. It is 0 if there is none.
    uint32_t column;
    // The whole message, fit for a log. It may have several lines.
    const char *message;
} SeamkitError;

// The index of a chunk. Its corner lies at `SEAMKIT_CHUNK_SIZE` times these, in world metres.
typedef struct {
    int32_t x;
    int32_t z;
} SeamkitChunkPos;

// Two floats, such as a place in an image.
typedef struct {
    float x;
    float y;
} SeamkitFloat2;

// A place in metres from a nearby corner, a direction, or red, green and blue as linear light.
typedef struct {
    float x;
    float y;
    float z;
} SeamkitFloat3;

// One of the materials that show in a chunk.
typedef struct {
    // What tells it from every other. Two kits may give one name to unlike materials.
    uint64_t id;
    // Its name.
    const char *name;
    // Its weight at each vertex. Those of all the materials sum to 255.
    const uint8_t *weights;
    // The surface that it counts as.
    SeamkitSurface surface;
} SeamkitMaterialWeights;

// Four floats, such as a unit quaternion.
typedef struct {
    float x;
    float y;
    float z;
    float w;
} SeamkitFloat4;

// One tree, rock or other thing on the ground.
typedef struct {
    // The same in every build of the world, and another for every instance.
    uint64_t id;
    // Where its foot is, with x and z from the corner of the chunk or piece.
    SeamkitFloat3 position;
    // A unit quaternion.
    SeamkitFloat4 rotation;
    // The factor on the model's size.
    float scale;
    // The colour of its leaves, petals or stone, as linear light.
    SeamkitFloat3 tint;
} SeamkitInstance;

// The instances of one layer, such as a forest's pines.
typedef struct {
    // The name of the kit that declares the layer.
    const char *kit;
    // The layer's name within that kit.
    const char *layer;
    // The name of its stand-in model, such as "conifer".
    const char *model;
    // How many instances there are.
    size_t instance_count;
    // The instances. Every 4th, or every 16th, is an even thinning.
    const SeamkitInstance *instances;
    // The metres beyond which it need not be drawn.
    float draw_distance;
    // Whether it casts a shadow.
    bool has_shadow;
} SeamkitScatter;

// The samples of one chunk. The grid comes first, at `z * side + x`. Beside a finer neighbour, more vertices follow
// it.
typedef struct {
    // How many times an edit that touches it has been added or removed.
    uint64_t revision;
    // The name of the kit that made it.
    const char *kit;
    // The metres between the vertices of its grid: 0.5, 1, 2 or 4.
    float pitch;
    // How many vertices lie along a side of its grid.
    uint32_t side;
    // How many vertices it has.
    size_t vertex_count;
    // The metres along x and z from its corner to each vertex.
    const SeamkitFloat2 *places;
    // The ground's height at each vertex, in metres.
    const double *heights;
    // The height that the ground would have with no kit.
    const double *base;
    // The level of the water. A vertex is wet where this is above the ground.
    const double *water;
    // Unit normals.
    const SeamkitFloat3 *normals;
    // Linear light.
    const SeamkitFloat3 *colours;
    // `SEAMKIT_SURFACE_COUNT` weights for each vertex, which sum to 255.
    const uint8_t *surfaces;
    // Whether each cell is a hole, at `z * (side - 1) + x`. It is null if none is.
    const bool *holes;
    // How many materials show in it.
    size_t material_count;
    // Those materials.
    const SeamkitMaterialWeights *materials;
    // How many layers have an instance on it.
    size_t scatter_count;
    // Those layers.
    const SeamkitScatter *scatter;
} SeamkitChunk;

// A place in world metres, or a direction.
typedef struct {
    double x;
    double y;
    double z;
} SeamkitDouble3;

// Something that must not fall through the ground.
typedef struct {
    // World metres. A body whose place is not finite gets no colliders, and the others still do.
    SeamkitDouble3 position;
    // The metres on the map within which all is solid, from 16 to 1,024.
    double radius;
} SeamkitBody;

// Solid triangles. There may be none.
typedef struct {
    // How many vertices it has.
    size_t vertex_count;
    // Metres.
    const SeamkitFloat3 *positions;
    // Three times the number of triangles.
    size_t index_count;
    // Three vertices for each triangle, counter-clockwise from above or outside.
    const uint32_t *indices;
} SeamkitTrimesh;

// The solid of one tree or rock.
typedef struct {
    // The id of its instance.
    uint64_t id;
    // Its middle.
    SeamkitFloat3 centre;
    // A unit quaternion.
    SeamkitFloat4 rotation;
    // Its whole extent along x, y and z, before the rotation. For a cylinder, x and z are the diameter.
    SeamkitFloat3 size;
    // Whether it is a cylinder round y, and not a box.
    bool is_cylinder;
} SeamkitObstacle;

// All that is solid in one chunk. Places have x and z from its corner.
typedef struct {
    // Which chunk this is.
    SeamkitChunkPos pos;
    // The very triangles that are drawn at full detail, without those in holes.
    SeamkitTrimesh ground;
    // The parts of bridges that lie over it.
    SeamkitTrimesh bridges;
    // How many obstacles stand on it.
    size_t obstacle_count;
    // Its trees and rocks. One near a side can reach into the next chunk.
    const SeamkitObstacle *obstacles;
    // If this is not 0, the ground is also a heightfield with no hole: the vertex at `z * grid_side + x` is that of
    // the grid, and each cell is cut from (x, z) to (x + 1, z + 1).
    uint32_t grid_side;
    // The coefficient of friction of all of them.
    float friction;
} SeamkitColliders;

// One change to what is solid.
typedef struct {
    // What to do.
    SeamkitColliderEventKind kind;
    // The chunk.
    SeamkitChunkPos pos;
    // Whether a body is on the chunk or beside it, so that a load must be applied before the next step of physics.
    bool is_urgent;
    // Of a load, and else null.
    const SeamkitColliders *colliders;
    // Of an error, and else null. It is part of the event: do not free it by itself.
    const SeamkitError *error;
} SeamkitColliderEvent;

// An edit that was added or removed. Scenes and collider streams follow it by themselves.
typedef struct {
    // Its id, which is never 0, and which no other edit of any terrain has.
    uint64_t id;
    // How many chunks it touches.
    size_t chunk_count;
    // Those chunks. The revision of each has risen.
    const SeamkitChunkPos *chunks;
} SeamkitEdited;

// Hands over the files that a world or an edit names: kit files, images and models.
//
// The callbacks run on the calling thread, and only during the call that was given them. They must not throw or jump
// out.
typedef struct {
    // Passed to the callbacks as it is.
    void *context;
    // Answers with `seamkit_reply_bytes` or `seamkit_reply_error`. With no answer, the file does not exist. The name
    // is as the world file has it, but with `/` between folders. It may be absolute, or hold `..`.
    void (*read)(void *context, const char *name, SeamkitReply *reply);
    // Calls `seamkit_reply_name` for each thing in a folder, whose name is empty or ends in `/`. It may be null: only
    // an elevation that is a folder of tiles, or has sidecar files, needs it.
    void (*list)(void *context, const char *folder, SeamkitReply *reply);
} SeamkitFiles;

// Coloured triangles.
typedef struct {
    // How many vertices it has.
    size_t vertex_count;
    // Metres, with x and z from the corner of the chunk or piece.
    const SeamkitFloat3 *positions;
    // Unit normals.
    const SeamkitFloat3 *normals;
    // Linear light.
    const SeamkitFloat3 *colours;
    // Three times the number of triangles.
    size_t index_count;
    // Three vertices for each triangle, counter-clockwise from outside.
    const uint32_t *indices;
} SeamkitMesh;

// The meshes of one chunk. One that the chunk lacks has no vertices.
typedef struct {
    // The revision of the chunk that they show.
    uint64_t revision;
    // The ground. Any level of detail joins any other with no crack.
    SeamkitMesh ground;
    // The sea, lakes and rivers.
    SeamkitMesh water;
    // The parts of bridges that lie over the chunk.
    SeamkitMesh bridges;
} SeamkitMeshes;

// A named place that is level, dry and clear of scatter.
typedef struct {
    // Its name, which no other site has.
    const char *name;
    // Its middle, on the ground.
    SeamkitDouble3 at;
    // The metres from its middle to which it is level.
    float radius;
} SeamkitSite;

// A bridge or a ford.
typedef struct {
    // How many points its deck has: 2 or more.
    size_t point_count;
    // The centre line of the top of its deck, from bank to bank.
    const SeamkitDouble3 *points;
    // Metres across the deck.
    float width;
    // The height of the water at it, in metres.
    float water_level;
    // Whether it is a bridge, and not a ford.
    bool is_bridge;
} SeamkitCrossing;

// A road. A route has one for each two stops that follow one another.
typedef struct {
    // How many points its line has.
    size_t point_count;
    // Its centre line, over its bridges too, with a point about every 2 m.
    const SeamkitDouble3 *points;
    // The name of the site on which it starts, or null.
    const char *from_site;
    // The name of the site on which it ends, or null.
    const char *to_site;
    // How many bridges and fords it has.
    size_t crossing_count;
    // Those, in order. One that it shares with an earlier road is only that road's.
    const SeamkitCrossing *crossings;
    // Metres across its level part.
    float width;
    // What it is made of.
    SeamkitSurface surface;
} SeamkitRoad;

// A world's sites and roads, as they lie on the ground.
typedef struct {
    // How many sites there are.
    size_t site_count;
    // The sites, in the world file's order.
    const SeamkitSite *sites;
    // How many roads there are.
    size_t road_count;
    // The roads of the routes, and then those of the edits.
    const SeamkitRoad *roads;
} SeamkitPlaces;

// All about one place on the ground. Its texts are the terrain's, and last until that is freed.
typedef struct {
    // The ground's height in metres.
    double height;
    // The height of the sea, lake or river, if `has_water`.
    double water_level;
    // The height of the deck of a bridge over the place, if `has_deck`.
    double deck_height;
    // The name of the kit that made the ground.
    const char *kit;
    // The name of the material that has the most weight among those of `surface`.
    const char *material;
    // The unit normal of the triangle, which the collider has too.
    SeamkitFloat3 normal;
    // The unit normal of smooth shading, which does not jump between triangles.
    SeamkitFloat3 smooth_normal;
    // The surface that has the most weight.
    SeamkitSurface surface;
    // Whether the ground is under water.
    bool has_water;
    // Whether a bridge is over it.
    bool has_deck;
} SeamkitProbe;

// Where a ray met the ground or a bridge.
typedef struct {
    // Metres along the ray.
    double distance;
    // The place in world metres.
    SeamkitDouble3 point;
    // The ground there, or under that point of the bridge.
    SeamkitProbe ground;
    // Whether it met a bridge.
    bool is_bridge;
} SeamkitRayHit;

// The settings of a scene. Start from `seamkit_scene_settings`. Distances are metres.
typedef struct {
    // How far the far view reaches, up to 200,000. With 0 there is none, and only the chunks show.
    double view_distance;
    // How far the chunks reach, up to 8,192. The default is 400.
    double chunk_distance;
    // The radians that the far view's error may fill, from 0.001 to 0.05. The default is 0.005.
    double screen_error;
    // How far the far view has single trees, up to 8,000. The default is 1,600.
    double tree_distance;
    // How far ground cover reaches, up to 200. With 0 there is none. The default is 80.
    double cover_distance;
    // The factor, from 0.1 to 4, on the distances at which props turn coarser and vanish. The default is 1.
    double prop_detail;
    // Pixels along each texture of the palette, from 16 to 2,048, rounded up to a power of two. The default is 512.
    uint32_t texture_size;
    // The threads that build chunks and tiles, from 1 to 256. The default is half of the machine's, and at most 4.
    uint32_t workers;
    // How many own layers there are. The default is none.
    size_t own_layer_count;
    // The names of the scatter layers that you show with your own objects. In chunks they come as
    // `SEAMKIT_SCENE_EVENT_KIND_ADD_LAYER`, and not as props.
    const char *const *own_layers;
} SeamkitSceneSettings;

// Two texture arrays that repeat. `seamkit_scene_material_table` says how each material uses them.
typedef struct {
    // Pixels along a layer: a power of two.
    uint32_t size;
    // How many layers each array has.
    uint32_t layer_count;
    // The bytes of one layer: RGBA, with all of its mip levels, from the largest to one pixel.
    size_t layer_bytes;
    // Layer after layer: the sRGB colour, and the height as alpha.
    const uint8_t *colour_height;
    // Layer after layer, and not sRGB: the normal's parts to the right and up the image, the roughness, and the glow.
    const uint8_t *normal_roughness;
} SeamkitPalette;

// Layers of RGBA bytes. One that is absent has none.
//
// Filter those of a ground linearly, and never as sRGB. Their outer texels lie on the very edges of the square, so at
// a share `s` of the way across it the texture coordinate is `(0.5 + s * (width - 1)) / (width, height)`.
typedef struct {
    // Texels along a row.
    uint32_t width;
    // Rows, which for a ground go by rising z.
    uint32_t height;
    // How many layers it has.
    uint32_t layer_count;
    // Layer by layer, and row by row.
    const uint8_t *bytes;
} SeamkitImage;

// A square of ground with its water and bridges. The meshes alone, with their colours, are enough for a simple
// renderer.
typedef struct {
    // The metres along its side.
    float size;
    // The lowest metres of all its meshes, morphed or not.
    float lowest;
    // The highest such metres.
    float highest;
    // Of a far tile: the metres on the map at which the mix from `far_image` to `far_morph_image` ends.
    float morph_distance;
    // Of a chunk: its level of detail, from 0 to 2.
    uint32_t lod;
    // Whether it is a far tile, and not a chunk.
    bool is_far;
    // The ground, with the paint as its colours.
    SeamkitMesh mesh;
    // For each vertex of `mesh`: the height that it morphs to, the distance at which it is there, and the water's
    // level, which lies under dry ground. It starts to move at three quarters of that distance, measured on the map.
    const SeamkitFloat3 *morphs;
    // A layer for every four of its materials, with their weights on a square grid. Each layer has one more row, whose
    // first texel holds those four materials' rows in the material table.
    SeamkitImage weights;
    // Its sea, lakes and rivers.
    SeamkitMesh water;
    // The metres of water under each vertex of `water`, for when there is no `water_image`.
    const float *water_depths;
    // At each of a chunk's vertices: the depth from -1 to 3 m; the flow along x and z, in 40ths of a metre a second
    // from 128; and the bed's slope in 2,000ths. A far tile has none, and neither has deep, still water.
    SeamkitImage water_image;
    // The parts of bridges that lie over it.
    SeamkitMesh bridges;
    // Of a far tile, in the place of the mesh's colours and normals: one layer has the sRGB colour and the share that
    // is water, and the other the normal's x and z, in 127ths from 128.
    SeamkitImage far_image;
    // The same of the next coarser tile.
    SeamkitImage far_morph_image;
} SeamkitGround;

// Triangles of one material. Their colour is the vertices', times the image's, times the tint if they take it.
typedef struct {
    // Metres from the foot, with y up.
    SeamkitMesh mesh;
    // The place in the image of each vertex, with y down it. It is null without an image.
    const SeamkitFloat2 *uvs;
    // sRGB and alpha, from the top row. It repeats.
    SeamkitImage image;
    // The alpha, from 0 to 1, under which the image is a hole. With 0 it has none.
    float cutout;
    // Whether an instance's tint colours it.
    bool is_tinted;
    // Whether it is thin, as leaves are: it shows from both sides, and wind may sway it.
    bool is_foliage;
} SeamkitPropPart;

// One instance, as 13 floats.
typedef struct {
    // Its foot, in metres.
    SeamkitFloat3 position;
    // The factor on its size.
    float scale;
    // A unit quaternion.
    SeamkitFloat4 rotation;
    // Linear light.
    SeamkitFloat3 tint;
    // See `SeamkitPropsKind`.
    float limit;
    // The metres of water over its foot, or -1,000 on dry ground.
    float depth;
} SeamkitPropInstance;

// Trees, rocks or ground cover that share a model and its level of detail: an instanced draw for each part.
typedef struct {
    // It is the same for props with the same parts, so you need upload those only once. It may differ in another run.
    uint64_t mesh_key;
    // The name of the scatter layer. For ground cover it is null.
    const char *layer;
    // How many parts the model has.
    size_t part_count;
    // The triangles to draw for each instance, by what they are made of.
    const SeamkitPropPart *parts;
    // How many instances there are: at least one.
    size_t instance_count;
    // The instances.
    const SeamkitPropInstance *instances;
    // The least corner of a box round all that it draws.
    SeamkitFloat3 least;
    // The greatest corner of that box.
    SeamkitFloat3 greatest;
    // How its instances shrink away with distance.
    SeamkitPropsKind kind;
    // Whether it casts shadows.
    bool has_shadow;
} SeamkitProps;

// One step of keeping your copy of a scene up to date. The fields that its kind does not name are null or 0.
typedef struct {
    // What to do.
    SeamkitSceneEventKind kind;
    // Of a piece that is added: the chunk from whose corner its x and z count.
    SeamkitChunkPos corner;
    // Of a piece that is added: its id, which the scene gives to no other. A piece never changes; another takes its
    // place.
    uint64_t id;
    // The textures of the world's materials.
    const SeamkitPalette *palette;
    // The ground of a chunk or of a far tile.
    const SeamkitGround *ground;
    // Instances of one mesh.
    const SeamkitProps *props;
    // A chunk's instances of one of your own layers.
    const SeamkitScatter *layer;
    // How many pieces to show.
    size_t shown_count;
    // The ids of pieces that were added, and are hidden.
    const uint64_t *shown;
    // How many pieces to delete.
    size_t removed_count;
    // Their ids. Some may never have been shown.
    const uint64_t *removed;
    // What went wrong. It is part of the event: do not free it by itself.
    const SeamkitError *error;
} SeamkitSceneEvent;

// A row for each material of a palette, for a texture of floats that is 4 texels wide.
typedef struct {
    // How many materials there are.
    size_t row_count;
    // The name of each.
    const char *const *names;
    // Four texels for each row:
    //
    // 0. the mean colour of its texture as linear light, and its tint;
    // 1. its scale in metres, 1 if it is rock, and the origin's x and z in repeats of its texture;
    // 2. that x and z for a copy 6.3 times as large, and for one 6.3 times as large again;
    // 3. that x and z for a copy 6.3 times as small, its layer in the palette, and 0.
    const SeamkitFloat4 *texels;
} SeamkitMaterialTable;

// What a world is made from, and how far it reaches.
typedef struct {
    // The least corner of the rectangle that holds every chunk.
    SeamkitChunkPos first_chunk;
    // The greatest corner of that rectangle.
    SeamkitChunkPos last_chunk;
    // How many files it names.
    size_t file_count;
    // Their names, as the world file has them. To reload on a save, watch these and the world file.
    const char *const *files;
    // How many warnings it has.
    size_t warning_count;
    // What builds but is likely to look wrong, each in a line that names the mend.
    const char *const *warnings;
} SeamkitSummary;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Gives the samples and the scatter of one chunk. Later edits do not change the result.
SeamkitError *seamkit_terrain_chunk(const SeamkitTerrain *terrain, SeamkitChunkPos pos, SeamkitChunk **chunk);

// Gives a chunk's revision, which rises when an edit that touches it is added or removed. This builds nothing.
SeamkitError *seamkit_terrain_revision(const SeamkitTerrain *terrain, SeamkitChunkPos pos, uint64_t *revision);

// Makes a stream with nothing loaded. It keeps the terrain alive for as long as it needs it.
SeamkitError *seamkit_collider_stream_new(const SeamkitTerrain *terrain, SeamkitColliderStream **stream);

// Says where the bodies are. Call it before each step of physics, and then take all the events.
//
// It builds a chunk on the calling thread only where a body would else fall, as after a jump or an edit. With `wait`,
// it builds all that is missing, as for a loading screen.
SeamkitError *seamkit_collider_stream_update(const SeamkitColliderStream *stream,
                                             const SeamkitBody *bodies,
                                             size_t body_count,
                                             bool wait);

// Gives the next event of the updates so far, or null if there is none. You may keep it for as long as you need its
// data.
SeamkitError *seamkit_collider_stream_next_event(const SeamkitColliderStream *stream, SeamkitColliderEvent **event);

// Goes over to another terrain, as when the world file has been saved. Each collider stays until its successor is
// there.
SeamkitError *seamkit_collider_stream_reset(const SeamkitColliderStream *stream, const SeamkitTerrain *terrain);

// Gives the colliders of one chunk. A `SeamkitColliderStream` keeps them round moving bodies for you.
SeamkitError *seamkit_terrain_colliders(const SeamkitTerrain *terrain,
                                        SeamkitChunkPos pos,
                                        SeamkitColliders **colliders);

// Adds `height` metres at a place, fading out over `radius` metres. A negative height digs a crater.
//
// Every call that starts after this one returns sees the edit. `edited` may be null.
SeamkitError *seamkit_terrain_raise(const SeamkitTerrain *terrain,
                                    double x,
                                    double z,
                                    float radius,
                                    float height,
                                    SeamkitEdited **edited);

// Adds an edit of any kind. `toml` has the keys of one `[[edit]]` table of a world file, a line each, without that
// heading. `files` gives a stamp's image, and may be null. So may `edited`.
SeamkitError *seamkit_terrain_add_edit(const SeamkitTerrain *terrain,
                                       const char *toml,
                                       const SeamkitFiles *files,
                                       SeamkitEdited **edited);

// Takes away an edit that was added to this terrain. Its chunks get back their old ground. `edited` may be null.
SeamkitError *seamkit_terrain_remove_edit(const SeamkitTerrain *terrain, uint64_t id, SeamkitEdited **edited);

// Panics inside the library, and so returns an error of the kind `SEAMKIT_ERROR_KIND_PANIC`. A binding can test itself
// with it. Like any panic, it also prints its message to standard error.
SeamkitError *seamkit_provoke_panic(void);

// Answers `read` with the whole file. The bytes are copied, and stay yours.
SeamkitError *seamkit_reply_bytes(SeamkitReply *reply, const uint8_t *bytes, size_t size);

// Answers `read` with why the file cannot be had. The message becomes part of the error of the call that asked.
SeamkitError *seamkit_reply_error(SeamkitReply *reply, const char *message);

// Adds a name to the answer to `list`. That of a folder ends in `/`.
SeamkitError *seamkit_reply_name(SeamkitReply *reply, const char *name);

// Meshes one chunk. A `lod` of 0 keeps every vertex, 1 every 2nd, and 2 every 4th. With `is_flat`, each triangle of
// the ground has vertices of its own, for a low-poly look.
SeamkitError *seamkit_terrain_meshes(const SeamkitTerrain *terrain,
                                     SeamkitChunkPos pos,
                                     uint32_t lod,
                                     bool is_flat,
                                     SeamkitMeshes **meshes);

// The origin nearest to a place in world metres. An origin is the chunk whose corner lies at your engine's zero. A
// float steps by half a metre at 5,000 km, so keep the origin near the player. Heights are the same in both.
SeamkitChunkPos seamkit_origin_near(SeamkitDouble3 world);

// The origin to use next: one near a place in the engine if that is over `reach` metres from zero along x or z, and
// else the same. When it changes, add `seamkit_origin_place(next, origin)` to every place in the engine.
SeamkitChunkPos seamkit_origin_following(SeamkitChunkPos origin, SeamkitFloat3 local, float reach);

// Where a chunk's corner lies in the engine. Put a piece or a chunk's colliders there.
SeamkitFloat3 seamkit_origin_place(SeamkitChunkPos origin, SeamkitChunkPos corner);

// The world metres of a place in the engine.
SeamkitDouble3 seamkit_origin_to_world(SeamkitChunkPos origin, SeamkitFloat3 local);

// The place in the engine of world metres.
SeamkitFloat3 seamkit_origin_to_local(SeamkitChunkPos origin, SeamkitDouble3 world);

// Frees a handle, a result or an error, with all that it points to. It does nothing with null.
//
// Handles can be freed in any order. Freeing a scene or a collider stream waits for its threads to end.
void seamkit_free(const void *owned);

// Lists the sites and the roads, with the roads of the edits so far.
SeamkitError *seamkit_terrain_places(const SeamkitTerrain *terrain, SeamkitPlaces **places);

// Gives the ground's height in metres. `found` is false off the world and in a hole.
//
// Like every query, it follows the triangles that are drawn at full detail, and builds the chunk if that is not
// cached.
SeamkitError *seamkit_terrain_height(const SeamkitTerrain *terrain, double x, double z, double *height, bool *found);

// Gives all about a place on the ground. `found` is false off the world and in a hole.
SeamkitError *seamkit_terrain_probe(const SeamkitTerrain *terrain,
                                    double x,
                                    double z,
                                    SeamkitProbe *probe,
                                    bool *found);

// Finds where a ray first meets the ground or a bridge, within `reach` metres. It passes through holes, water and
// scatter. `direction` may have any length but 0. The chunks on the way are built, so keep `reach` short.
SeamkitError *seamkit_terrain_cast_ray(const SeamkitTerrain *terrain,
                                       SeamkitDouble3 from,
                                       SeamkitDouble3 direction,
                                       double reach,
                                       SeamkitRayHit *hit,
                                       bool *found);

// Finds the nearest place to stand, within `reach` metres (up to 2,048). For `radius` metres round it (up to 32) the
// ground is dry, clear, and no steeper than `slope`, as rise over run. A radius of 1, a slope of 0.2 and a reach of
// 256 suit a player.
SeamkitError *seamkit_terrain_spawn_point(const SeamkitTerrain *terrain,
                                          double x,
                                          double z,
                                          float radius,
                                          float slope,
                                          float reach,
                                          SeamkitDouble3 *place,
                                          bool *found);

// Makes a scene, which shows nothing until its first update. It keeps the terrain alive for as long as it needs it.
SeamkitError *seamkit_scene_new(const SeamkitTerrain *terrain,
                                const SeamkitSceneSettings *settings,
                                SeamkitScene **scene);

// Moves the viewpoint, in world metres, and takes note of any edits. Call it once a frame. It never waits.
SeamkitError *seamkit_scene_update(const SeamkitScene *scene, SeamkitDouble3 viewpoint);

// Gives the next event, or null if none is ready. Take them until a frame's time is spent: a frame may end after any.
//
// With `wait`, it waits for the next, and gives null only once the scene is settled, as for a loading screen.
SeamkitError *seamkit_scene_next_event(const SeamkitScene *scene, bool wait, SeamkitSceneEvent **event);

// Says whether every event that the last update calls for has been taken.
SeamkitError *seamkit_scene_is_settled(const SeamkitScene *scene, bool *is_settled);

// Goes over to another terrain or other settings, as when the world file has been saved. What shows now stays until
// the new ground round the viewpoint is there. After an error, nothing has changed.
SeamkitError *seamkit_scene_reset(const SeamkitScene *scene,
                                  const SeamkitTerrain *terrain,
                                  const SeamkitSceneSettings *settings);

// Gives the material table of the palette with this piece id. Ask again whenever the origin moves.
SeamkitError *seamkit_scene_material_table(const SeamkitScene *scene,
                                           uint64_t palette,
                                           SeamkitChunkPos origin,
                                           SeamkitMaterialTable **table);

// Gives the default settings for a view of so many metres.
SeamkitError *seamkit_scene_settings(double view_distance, SeamkitSceneSettings *settings);

// Reads a world file from disk. The files that it names are found from its folder.
SeamkitError *seamkit_terrain_load(const char *path, SeamkitTerrain **terrain);

// Reads the bytes of a world file: UTF-8, or UTF-16 with a byte order mark. Errors call it `name`. `files` may be null
// if the world names none.
SeamkitError *seamkit_terrain_from_bytes(const uint8_t *bytes,
                                         size_t size,
                                         const char *name,
                                         const SeamkitFiles *files,
                                         SeamkitTerrain **terrain);

// Gives the world's extent, files and warnings.
SeamkitError *seamkit_terrain_summary(const SeamkitTerrain *terrain, SeamkitSummary **summary);

// Says whether a chunk is in the world. This builds nothing.
SeamkitError *seamkit_terrain_contains(const SeamkitTerrain *terrain, SeamkitChunkPos pos, bool *contains);

// Sets the most bytes of chunks to keep, which is 256 MiB at first. No result depends on it.
SeamkitError *seamkit_terrain_set_cache_limit(const SeamkitTerrain *terrain, size_t bytes);

// The `SEAMKIT_ABI_VERSION` that the library was built with. Call nothing else if it is not that of your header.
uint32_t seamkit_abi_version(void);

// The release, such as "0.1.0". The text is static: do not free it.
const char *seamkit_version(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SEAMKIT_H */
