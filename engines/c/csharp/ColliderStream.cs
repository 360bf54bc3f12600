using System;
using Seamkit.Raw;
using static Seamkit.Library;
using static Seamkit.Raw.Native;

namespace Seamkit
{
    /// <summary>
    /// Says which chunks' colliders to load, replace and drop as bodies move and the terrain is edited.
    /// </summary>
    public sealed unsafe class ColliderStream : Owner
    {
        public ColliderStream(SeamkitTerrain terrain) : base(New(terrain)) { }

        /// <summary>
        /// Says where the bodies are. Call it before each step of physics, and then take all the events. With
        /// <paramref name="wait"/>, it builds all that is missing at once, as for a loading screen.
        /// </summary>
        public void Update(Body[] bodies, bool wait = false)
        {
            if (bodies == null) throw new ArgumentNullException(nameof(bodies));
            fixed (Body* first = bodies)
                Check(seamkit_collider_stream_update(Handle, first, (UIntPtr)bodies.Length, Byte(wait)));
        }

        /// <summary>The next event of the updates so far, or null.</summary>
        public ColliderEvent NextEvent()
        {
            Raw.ColliderEvent* raw;
            Check(seamkit_collider_stream_next_event(Handle, &raw));
            return raw == null ? null : new ColliderEvent(raw);
        }

        /// <summary>Goes over to another terrain. Each collider stays until its successor is there.</summary>
        public void Reset(SeamkitTerrain terrain) =>
            Check(seamkit_collider_stream_reset(Handle, SeamkitTerrain.HandleOf(terrain)));

        static void* New(SeamkitTerrain terrain)
        {
            Check(seamkit_collider_stream_new(SeamkitTerrain.HandleOf(terrain), out IntPtr stream));
            return (void*)stream;
        }
    }

    /// <summary>One change to what is solid in a chunk.</summary>
    public sealed unsafe class ColliderEvent : Owner
    {
        public readonly ColliderEventKind Kind;
        public readonly ChunkPos Pos;
        /// <summary>Whether a load must be applied before the next step of physics.</summary>
        public readonly bool IsUrgent;
        /// <summary>Of a load, and else null. It takes the place of any that the chunk has.</summary>
        public readonly Colliders Colliders;
        /// <summary>Of an error, and else null. It is for your log, and has not been thrown.</summary>
        public readonly SeamkitException Error;

        internal ColliderEvent(Raw.ColliderEvent* raw) : base(raw)
        {
            Kind = raw->kind;
            Pos = raw->pos;
            IsUrgent = raw->is_urgent != 0;
            if (raw->colliders != null) Colliders = new Colliders(Handle, *raw->colliders);
            if (raw->error != null) Error = new SeamkitException(*raw->error);
        }
    }

    /// <summary>
    /// All that is solid in one chunk, with x and z from its corner. Those of an event go with the event.
    /// </summary>
    public sealed unsafe class Colliders : IDisposable
    {
        readonly Handle owner;
        public readonly ChunkPos Pos;
        public readonly Trimesh Ground, Bridges;
        public readonly Buffer<Obstacle> Obstacles;
        /// <summary>
        /// If this is not 0, the ground's vertices are also a heightfield with no hole, of this side.
        /// </summary>
        public readonly int GridSide;
        public readonly float Friction;

        internal Colliders(Handle owner, Raw.Colliders raw)
        {
            this.owner = owner;
            Pos = raw.pos;
            Ground = new Trimesh(owner, raw.ground);
            Bridges = new Trimesh(owner, raw.bridges);
            Obstacles = new Buffer<Obstacle>(owner, raw.obstacles, raw.obstacle_count);
            GridSide = (int)raw.grid_side;
            Friction = raw.friction;
        }

        public void Dispose() => owner.Dispose();
    }

    /// <summary>Solid triangles, counter-clockwise from above or outside. There may be none.</summary>
    public unsafe struct Trimesh
    {
        public readonly Buffer<Float3> Positions;
        public readonly Buffer<uint> Indices;

        internal Trimesh(Handle owner, Raw.Trimesh raw)
        {
            Positions = new Buffer<Float3>(owner, raw.positions, raw.vertex_count);
            Indices = new Buffer<uint>(owner, raw.indices, raw.index_count);
        }
    }
}
