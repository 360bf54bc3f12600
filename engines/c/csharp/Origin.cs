using static Seamkit.Raw.Native;

namespace Seamkit
{
    /// <summary>
    /// The chunk whose corner lies at your engine's zero. A float steps by half a metre at 5,000 km, so keep it near
    /// the player. Its places are right-handed: mirror them with <see cref="LeftHanded"/> on their way to and from
    /// Unity.
    /// </summary>
    public struct Origin
    {
        public readonly ChunkPos Chunk;

        public Origin(ChunkPos chunk) { Chunk = chunk; }

        public static Origin Near(Double3 world) => new Origin(seamkit_origin_near(world));

        /// <summary>
        /// One near a place in the engine if that is over <paramref name="reach"/> metres from zero, and else this one.
        /// When it changes, add next.Place(old.Chunk) to every place in the engine.
        /// </summary>
        public Origin Following(Float3 local, float reach) => new Origin(seamkit_origin_following(Chunk, local, reach));

        /// <summary>Where a chunk's corner lies in the engine. Put a piece or a chunk's colliders there.</summary>
        public Float3 Place(ChunkPos corner) => seamkit_origin_place(Chunk, corner);

        public Double3 ToWorld(Float3 local) => seamkit_origin_to_world(Chunk, local);

        public Float3 ToLocal(Double3 world) => seamkit_origin_to_local(Chunk, world);
    }
}
