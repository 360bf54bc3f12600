using System;
using Seamkit.Raw;

namespace Seamkit
{
    /// <summary>
    /// The samples of one chunk. The grid comes first, at z * Side + x. Beside a finer neighbour, more vertices follow.
    /// </summary>
    public sealed unsafe class Chunk : Owner
    {
        public readonly ulong Revision;
        public readonly string Kit;
        public readonly float Pitch;
        public readonly int Side;
        public readonly Buffer<Float2> Places;
        public readonly Buffer<double> Heights, Base, Water;
        public readonly Buffer<Float3> Normals, Colours;
        /// <summary>A weight of each surface for each vertex.</summary>
        public readonly Buffer<byte> Surfaces;
        /// <summary>1 for each cell that is a hole, at z * (Side - 1) + x. It is empty if none is.</summary>
        public readonly Buffer<byte> Holes;
        public readonly MaterialWeights[] Materials;
        public readonly Scatter[] Scatter;

        internal Chunk(Raw.Chunk* owned) : base(owned)
        {
            Raw.Chunk raw = *owned;
            UIntPtr count = raw.vertex_count;
            Revision = raw.revision;
            Kit = Copy.Text(raw.kit);
            Pitch = raw.pitch;
            Side = (int)raw.side;
            Places = new Buffer<Float2>(Handle, raw.places, count);
            Heights = new Buffer<double>(Handle, raw.heights, count);
            Base = new Buffer<double>(Handle, raw.@base, count);
            Water = new Buffer<double>(Handle, raw.water, count);
            Normals = new Buffer<Float3>(Handle, raw.normals, count);
            Colours = new Buffer<Float3>(Handle, raw.colours, count);
            Surfaces = new Buffer<byte>(Handle, raw.surfaces, count, Library.SurfaceCount);
            Holes = new Buffer<byte>(Handle, raw.holes, (UIntPtr)(raw.side - 1), raw.side - 1);
            Materials = Copy.Each(raw.material_count, n => new MaterialWeights(Handle, raw.materials[n], count));
            Scatter = Copy.Each(raw.scatter_count, n => new Scatter(Handle, raw.scatter[n]));
        }
    }

    /// <summary>One of the materials that show in a chunk, with its weight at each vertex.</summary>
    public sealed unsafe class MaterialWeights
    {
        public readonly ulong Id;
        public readonly string Name;
        public readonly Buffer<byte> Weights;
        public readonly Surface Surface;

        internal MaterialWeights(Handle owner, Raw.MaterialWeights raw, UIntPtr count)
        {
            Id = raw.id;
            Name = Copy.Text(raw.name);
            Weights = new Buffer<byte>(owner, raw.weights, count);
            Surface = raw.surface;
        }
    }

    /// <summary>The instances of one layer, such as a forest's pines.</summary>
    public sealed unsafe class Scatter
    {
        public readonly string Kit, Layer, Model;
        public readonly Buffer<Instance> Instances;
        public readonly float DrawDistance;
        public readonly bool HasShadow;

        internal Scatter(Handle owner, Raw.Scatter raw)
        {
            Kit = Copy.Text(raw.kit);
            Layer = Copy.Text(raw.layer);
            Model = Copy.Text(raw.model);
            Instances = new Buffer<Instance>(owner, raw.instances, raw.instance_count);
            DrawDistance = raw.draw_distance;
            HasShadow = raw.has_shadow != 0;
        }
    }

    /// <summary>The meshes of one chunk. One that the chunk lacks has no vertices.</summary>
    public sealed unsafe class Meshes : Owner
    {
        public readonly ulong Revision;
        public readonly MeshData Ground, Water, Bridges;

        internal Meshes(Raw.Meshes* raw) : base(raw)
        {
            Revision = raw->revision;
            Ground = new MeshData(Handle, raw->ground);
            Water = new MeshData(Handle, raw->water);
            Bridges = new MeshData(Handle, raw->bridges);
        }
    }

    /// <summary>Triangles that are counter-clockwise from outside, with colours as linear light.</summary>
    public unsafe struct MeshData
    {
        public readonly Buffer<Float3> Positions, Normals, Colours;
        public readonly Buffer<uint> Indices;

        internal MeshData(Handle owner, Mesh raw)
        {
            Positions = new Buffer<Float3>(owner, raw.positions, raw.vertex_count);
            Normals = new Buffer<Float3>(owner, raw.normals, raw.vertex_count);
            Colours = new Buffer<Float3>(owner, raw.colours, raw.vertex_count);
            Indices = new Buffer<uint>(owner, raw.indices, raw.index_count);
        }
    }
}
