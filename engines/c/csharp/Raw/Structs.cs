using System;

// The library fills these in.
#pragma warning disable 649

// The header's structs, under its names. A byte stands for a bool, which .NET would not copy as plain memory.
namespace Seamkit.Raw
{
    unsafe struct Error
    {
        public ErrorKind kind;
        public uint line, column;
        public byte* message;
    }

    struct Files
    {
        public IntPtr context, read, list;
    }

    unsafe struct Summary
    {
        public ChunkPos first_chunk, last_chunk;
        public UIntPtr file_count;
        public byte** files;
        public UIntPtr warning_count;
        public byte** warnings;
    }

    unsafe struct Probe
    {
        public double height, water_level, deck_height;
        public byte* kit, material;
        public Float3 normal, smooth_normal;
        public Surface surface;
        public byte has_water, has_deck;
    }

    struct RayHit
    {
        public double distance;
        public Double3 point;
        public Probe ground;
        public byte is_bridge;
    }

    unsafe struct Edited
    {
        public ulong id;
        public UIntPtr chunk_count;
        public ChunkPos* chunks;
    }

    unsafe struct Places
    {
        public UIntPtr site_count;
        public Site* sites;
        public UIntPtr road_count;
        public Road* roads;
    }

    unsafe struct Site
    {
        public byte* name;
        public Double3 at;
        public float radius;
    }

    unsafe struct Road
    {
        public UIntPtr point_count;
        public Double3* points;
        public byte* from_site, to_site;
        public UIntPtr crossing_count;
        public Crossing* crossings;
        public float width;
        public Surface surface;
    }

    unsafe struct Crossing
    {
        public UIntPtr point_count;
        public Double3* points;
        public float width, water_level;
        public byte is_bridge;
    }

    unsafe struct Chunk
    {
        public ulong revision;
        public byte* kit;
        public float pitch;
        public uint side;
        public UIntPtr vertex_count;
        public Float2* places;
        public double* heights, @base, water;
        public Float3* normals, colours;
        public byte* surfaces, holes;
        public UIntPtr material_count;
        public MaterialWeights* materials;
        public UIntPtr scatter_count;
        public Scatter* scatter;
    }

    unsafe struct MaterialWeights
    {
        public ulong id;
        public byte* name, weights;
        public Surface surface;
    }

    unsafe struct Scatter
    {
        public byte* kit, layer, model;
        public UIntPtr instance_count;
        public Instance* instances;
        public float draw_distance;
        public byte has_shadow;
    }

    struct Meshes
    {
        public ulong revision;
        public Mesh ground, water, bridges;
    }

    unsafe struct Mesh
    {
        public UIntPtr vertex_count;
        public Float3* positions, normals, colours;
        public UIntPtr index_count;
        public uint* indices;
    }

    unsafe struct Colliders
    {
        public ChunkPos pos;
        public Trimesh ground, bridges;
        public UIntPtr obstacle_count;
        public Obstacle* obstacles;
        public uint grid_side;
        public float friction;
    }

    unsafe struct Trimesh
    {
        public UIntPtr vertex_count;
        public Float3* positions;
        public UIntPtr index_count;
        public uint* indices;
    }

    unsafe struct ColliderEvent
    {
        public ColliderEventKind kind;
        public ChunkPos pos;
        public byte is_urgent;
        public Colliders* colliders;
        public Error* error;
    }

    unsafe struct SceneSettings
    {
        public double view_distance, chunk_distance, screen_error, tree_distance, cover_distance, prop_detail;
        public uint texture_size, workers;
        public UIntPtr own_layer_count;
        public byte** own_layers;
    }

    unsafe struct SceneEvent
    {
        public SceneEventKind kind;
        public ChunkPos corner;
        public ulong id;
        public Palette* palette;
        public Ground* ground;
        public Props* props;
        public Scatter* layer;
        public UIntPtr shown_count;
        public ulong* shown;
        public UIntPtr removed_count;
        public ulong* removed;
        public Error* error;
    }

    unsafe struct Palette
    {
        public uint size, layer_count;
        public UIntPtr layer_bytes;
        public byte* colour_height, normal_roughness;
    }

    unsafe struct MaterialTable
    {
        public UIntPtr row_count;
        public byte** names;
        public Float4* texels;
    }

    unsafe struct Ground
    {
        public float size, lowest, highest, morph_distance;
        public uint lod;
        public byte is_far;
        public Mesh mesh;
        public Float3* morphs;
        public Image weights;
        public Mesh water;
        public float* water_depths;
        public Image water_image;
        public Mesh bridges;
        public Image far_image, far_morph_image;
    }

    unsafe struct Image
    {
        public uint width, height, layer_count;
        public byte* bytes;
    }

    unsafe struct Props
    {
        public ulong mesh_key;
        public byte* layer;
        public UIntPtr part_count;
        public PropPart* parts;
        public UIntPtr instance_count;
        public PropInstance* instances;
        public Float3 least, greatest;
        public PropsKind kind;
        public byte has_shadow;
    }

    unsafe struct PropPart
    {
        public Mesh mesh;
        public Float2* uvs;
        public Image image;
        public float cutout;
        public byte is_tinted, is_foliage;
    }
}
