using System;
using System.Collections.Generic;
using Seamkit.Raw;
using static Seamkit.Library;
using static Seamkit.Raw.Native;

namespace Seamkit
{
    /// <summary>Hands over the files that a world or an edit names, on the calling thread, during that call.</summary>
    public interface IFiles
    {
        /// <summary>A whole file, or null if there is none. An exception's message becomes part of the error.</summary>
        byte[] Read(string name);

        /// <summary>
        /// The names in a folder, with a slash after each folder's. Only an elevation that is a folder of tiles, or has
        /// sidecar files, needs them; else give null.
        /// </summary>
        IEnumerable<string> List(string folder);
    }

    /// <summary>
    /// A world in a running game. It builds chunks as they are needed, answers queries and takes edits, from any number
    /// of threads. Places are world metres in a right-handed frame: see <see cref="LeftHanded"/>.
    /// </summary>
    public sealed unsafe class SeamkitTerrain : Owner
    {
        SeamkitTerrain(IntPtr terrain) : base((void*)terrain) { }

        /// <summary>Reads a world file from disk. The files that it names are found from its folder.</summary>
        public static SeamkitTerrain Load(string path)
        {
            CheckVersion();
            Check(seamkit_terrain_load(Copy.Utf8(path, nameof(path)), out IntPtr terrain));
            return new SeamkitTerrain(terrain);
        }

        /// <summary>Reads the bytes of a world file, which errors call <paramref name="name"/>.</summary>
        public static SeamkitTerrain FromBytes(byte[] bytes, string name, IFiles files = null)
        {
            CheckVersion();
            if (bytes == null) throw new ArgumentNullException(nameof(bytes));
            Files raw;
            using (var callbacks = new FileCallbacks(files, out raw))
            {
                byte[] utf8 = Copy.Utf8(name, nameof(name));
                Error* error = seamkit_terrain_from_bytes(bytes, (UIntPtr)bytes.Length, utf8, &raw, out IntPtr terrain);
                callbacks.ThrowIfListFailed(error == null ? (void*)terrain : error);
                Check(error);
                return new SeamkitTerrain(terrain);
            }
        }

        /// <summary>The world's extent, files and warnings.</summary>
        public Summary Summary()
        {
            Raw.Summary* raw;
            Check(seamkit_terrain_summary(Handle, &raw));
            using (new Handle(raw)) return new Summary(*raw);
        }

        /// <summary>The sites and the roads, with their bridges.</summary>
        public Places Places()
        {
            Raw.Places* raw;
            Check(seamkit_terrain_places(Handle, &raw));
            using (new Handle(raw)) return new Places(*raw);
        }

        public bool Contains(ChunkPos pos)
        {
            Check(seamkit_terrain_contains(Handle, pos, out byte contains));
            return contains != 0;
        }

        /// <summary>Sets the most bytes of chunks to keep, which is 256 MiB at first.</summary>
        public void SetCacheLimit(ulong bytes) => Check(seamkit_terrain_set_cache_limit(Handle, (UIntPtr)bytes));

        /// <summary>The ground's height, or null off the world and in a hole. It makes no garbage.</summary>
        public double? Height(double x, double z)
        {
            Check(seamkit_terrain_height(Handle, x, z, out double height, out byte found));
            return found == 0 ? (double?)null : height;
        }

        /// <summary>All about a place on the ground, or null off the world and in a hole.</summary>
        public Probe Probe(double x, double z)
        {
            using (Handle.Borrow())
            {
                Raw.Probe raw;
                Check(seamkit_terrain_probe(Handle, x, z, &raw, out byte found));
                return found == 0 ? null : new Probe(raw);
            }
        }

        /// <summary>Where a ray first meets the ground or a bridge, or null. Keep its reach short.</summary>
        public RayHit CastRay(Double3 from, Double3 direction, double reach)
        {
            using (Handle.Borrow())
            {
                Raw.RayHit raw;
                Check(seamkit_terrain_cast_ray(Handle, from, direction, reach, &raw, out byte found));
                return found == 0 ? null : new RayHit(raw);
            }
        }

        /// <summary>
        /// The nearest place within reach that is dry, level and clear for a radius round it, or null.
        /// </summary>
        public Double3? SpawnPoint(double x, double z, float radius = 1, float slope = 0.2f, float reach = 256)
        {
            Double3 place;
            Check(seamkit_terrain_spawn_point(Handle, x, z, radius, slope, reach, &place, out byte found));
            return found == 0 ? (Double3?)null : place;
        }

        /// <summary>
        /// Adds so many metres at a place, fading out over a radius. A negative height digs a crater.
        /// </summary>
        public Edited Raise(double x, double z, float radius, float height)
        {
            Raw.Edited* raw;
            Check(seamkit_terrain_raise(Handle, x, z, radius, height, &raw));
            return new Edited(raw);
        }

        /// <summary>
        /// Adds an edit from the keys of one [[edit]] table. Write its numbers with FormattableString.Invariant, since
        /// the player's language may have a decimal comma.
        /// </summary>
        public Edited AddEdit(string toml, IFiles files = null)
        {
            Files rawFiles;
            using (new FileCallbacks(files, out rawFiles))
            {
                Raw.Edited* raw;
                Check(seamkit_terrain_add_edit(Handle, Copy.Utf8(toml, nameof(toml)), &rawFiles, &raw));
                return new Edited(raw);
            }
        }

        /// <summary>Takes away an edit that was added to this terrain.</summary>
        public Edited RemoveEdit(ulong id)
        {
            Raw.Edited* raw;
            Check(seamkit_terrain_remove_edit(Handle, id, &raw));
            return new Edited(raw);
        }

        /// <summary>How many times an edit that touches a chunk has been added or removed.</summary>
        public ulong Revision(ChunkPos pos)
        {
            Check(seamkit_terrain_revision(Handle, pos, out ulong revision));
            return revision;
        }

        /// <summary>The samples and the scatter of one chunk.</summary>
        public Chunk Chunk(ChunkPos pos)
        {
            Raw.Chunk* raw;
            Check(seamkit_terrain_chunk(Handle, pos, &raw));
            return new Chunk(raw);
        }

        /// <summary>The meshes of one chunk, at a level of detail from 0 (the finest) to 2.</summary>
        public Meshes Meshes(ChunkPos pos, uint lod = 0, bool isFlat = false)
        {
            Raw.Meshes* raw;
            Check(seamkit_terrain_meshes(Handle, pos, lod, Byte(isFlat), &raw));
            return new Meshes(raw);
        }

        /// <summary>The colliders of one chunk.</summary>
        public Colliders Colliders(ChunkPos pos)
        {
            Raw.Colliders* raw;
            Check(seamkit_terrain_colliders(Handle, pos, &raw));
            return new Colliders(new Handle(raw), *raw);
        }

        internal static Handle HandleOf(SeamkitTerrain terrain) =>
            (terrain ?? throw new ArgumentNullException(nameof(terrain))).Handle;
    }
}
