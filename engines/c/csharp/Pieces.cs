using System;
using Seamkit.Raw;

namespace Seamkit
{
    // The buffers of these are their event's. The header describes each field.

    /// <summary>Two texture arrays of RGBA bytes, layer after layer, each layer with all of its mip levels.</summary>
    public sealed unsafe class Palette
    {
        public readonly int Size, LayerCount, LayerBytes;
        public readonly Buffer<byte> ColourHeight, NormalRoughness;

        internal Palette(Handle owner, Raw.Palette raw)
        {
            Size = (int)raw.size;
            LayerCount = (int)raw.layer_count;
            LayerBytes = (int)raw.layer_bytes;
            ColourHeight = new Buffer<byte>(owner, raw.colour_height, raw.layer_bytes, raw.layer_count);
            NormalRoughness = new Buffer<byte>(owner, raw.normal_roughness, raw.layer_bytes, raw.layer_count);
        }
    }

    /// <summary>A name and four texels for each material of a palette.</summary>
    public sealed unsafe class MaterialTable
    {
        public readonly string[] Names;
        public readonly Float4[] Texels;

        internal MaterialTable(Raw.MaterialTable raw)
        {
            Names = Copy.Texts(raw.names, raw.row_count);
            Texels = Copy.List<Float4>(raw.texels, (UIntPtr)(4 * Names.Length));
        }
    }

    /// <summary>The ground of a chunk or of a far tile. Its three meshes are enough for a simple renderer.</summary>
    public sealed unsafe class Ground
    {
        public readonly float Size, Lowest, Highest, MorphDistance;
        public readonly int Lod;
        public readonly bool IsFar;
        public readonly MeshData Mesh, Water, Bridges;
        public readonly Buffer<Float3> Morphs;
        public readonly Buffer<float> WaterDepths;
        public readonly ImageData Weights, WaterImage, FarImage, FarMorphImage;

        internal Ground(Handle owner, Raw.Ground raw)
        {
            Size = raw.size;
            Lowest = raw.lowest;
            Highest = raw.highest;
            MorphDistance = raw.morph_distance;
            Lod = (int)raw.lod;
            IsFar = raw.is_far != 0;
            Mesh = new MeshData(owner, raw.mesh);
            Water = new MeshData(owner, raw.water);
            Bridges = new MeshData(owner, raw.bridges);
            Morphs = new Buffer<Float3>(owner, raw.morphs, raw.mesh.vertex_count);
            WaterDepths = new Buffer<float>(owner, raw.water_depths, raw.water.vertex_count);
            Weights = new ImageData(owner, raw.weights);
            WaterImage = new ImageData(owner, raw.water_image);
            FarImage = new ImageData(owner, raw.far_image);
            FarMorphImage = new ImageData(owner, raw.far_morph_image);
        }
    }

    /// <summary>Layers of RGBA bytes. One that is absent has none.</summary>
    public unsafe struct ImageData
    {
        public readonly int Width, Height, LayerCount;
        public readonly Buffer<byte> Bytes;

        internal ImageData(Handle owner, Image raw)
        {
            Width = (int)raw.width;
            Height = (int)raw.height;
            LayerCount = (int)raw.layer_count;
            Bytes = new Buffer<byte>(owner, raw.bytes, (UIntPtr)raw.layer_count, 4UL * raw.width * raw.height);
        }
    }

    /// <summary>Trees, rocks or ground cover that share a model: an instanced draw for each part.</summary>
    public sealed unsafe class Props
    {
        /// <summary>It is the same for props with the same parts, so you need upload those only once.</summary>
        public readonly ulong MeshKey;
        /// <summary>For ground cover it is null.</summary>
        public readonly string Layer;
        public readonly PropPart[] Parts;
        public readonly Buffer<PropInstance> Instances;
        public readonly Float3 Least, Greatest;
        public readonly PropsKind Kind;
        public readonly bool HasShadow;

        internal Props(Handle owner, Raw.Props raw)
        {
            MeshKey = raw.mesh_key;
            Layer = Copy.Text(raw.layer);
            Parts = Copy.Each(raw.part_count, n => new PropPart(owner, raw.parts[n]));
            Instances = new Buffer<PropInstance>(owner, raw.instances, raw.instance_count);
            Least = raw.least;
            Greatest = raw.greatest;
            Kind = raw.kind;
            HasShadow = raw.has_shadow != 0;
        }
    }

    /// <summary>Triangles of one material, with their foot at zero.</summary>
    public sealed unsafe class PropPart
    {
        public readonly MeshData Mesh;
        public readonly Buffer<Float2> Uvs;
        public readonly ImageData Image;
        public readonly float Cutout;
        public readonly bool IsTinted, IsFoliage;

        internal PropPart(Handle owner, Raw.PropPart raw)
        {
            Mesh = new MeshData(owner, raw.mesh);
            Uvs = new Buffer<Float2>(owner, raw.uvs, raw.mesh.vertex_count);
            Image = new ImageData(owner, raw.image);
            Cutout = raw.cutout;
            IsTinted = raw.is_tinted != 0;
            IsFoliage = raw.is_foliage != 0;
        }
    }
}
