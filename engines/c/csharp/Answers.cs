using Seamkit.Raw;

namespace Seamkit
{
    // These are plain copies, with nothing to dispose of. The header describes each field.

    /// <summary>What a world is made from, and how far it reaches.</summary>
    public sealed unsafe class Summary
    {
        public readonly ChunkPos FirstChunk, LastChunk;
        /// <summary>To reload on a save, watch these and the world file.</summary>
        public readonly string[] Files;
        public readonly string[] Warnings;

        internal Summary(Raw.Summary raw)
        {
            FirstChunk = raw.first_chunk;
            LastChunk = raw.last_chunk;
            Files = Copy.Texts(raw.files, raw.file_count);
            Warnings = Copy.Texts(raw.warnings, raw.warning_count);
        }
    }

    /// <summary>All about one place on the ground.</summary>
    public sealed unsafe class Probe
    {
        public readonly double Height;
        /// <summary>It is null where there is no water, or no bridge.</summary>
        public readonly double? WaterLevel, DeckHeight;
        public readonly string Kit, Material;
        public readonly Float3 Normal, SmoothNormal;
        public readonly Surface Surface;

        internal Probe(Raw.Probe raw)
        {
            Height = raw.height;
            if (raw.has_water != 0) WaterLevel = raw.water_level;
            if (raw.has_deck != 0) DeckHeight = raw.deck_height;
            Kit = Copy.Text(raw.kit);
            Material = Copy.Text(raw.material);
            Normal = raw.normal;
            SmoothNormal = raw.smooth_normal;
            Surface = raw.surface;
        }
    }

    /// <summary>Where a ray met the ground or a bridge.</summary>
    public sealed class RayHit
    {
        public readonly double Distance;
        public readonly Double3 Point;
        public readonly Probe Ground;
        public readonly bool IsBridge;

        internal RayHit(Raw.RayHit raw)
        {
            Distance = raw.distance;
            Point = raw.point;
            Ground = new Probe(raw.ground);
            IsBridge = raw.is_bridge != 0;
        }
    }

    /// <summary>An edit that was added or removed, and the chunks that it touches.</summary>
    public sealed unsafe class Edited
    {
        public readonly ulong Id;
        public readonly ChunkPos[] Chunks;

        internal Edited(Raw.Edited* raw)
        {
            using (new Handle(raw))
            {
                Id = raw->id;
                Chunks = Copy.List<ChunkPos>(raw->chunks, raw->chunk_count);
            }
        }
    }

    /// <summary>A world's sites and roads, as they lie on the ground.</summary>
    public sealed unsafe class Places
    {
        public readonly Site[] Sites;
        public readonly Road[] Roads;

        internal Places(Raw.Places raw)
        {
            Sites = Copy.Each(raw.site_count, n => new Site(raw.sites[n]));
            Roads = Copy.Each(raw.road_count, n => new Road(raw.roads[n]));
        }
    }

    /// <summary>A named place that is level, dry and clear of scatter.</summary>
    public sealed unsafe class Site
    {
        public readonly string Name;
        public readonly Double3 At;
        public readonly float Radius;

        internal Site(Raw.Site raw)
        {
            Name = Copy.Text(raw.name);
            At = raw.at;
            Radius = raw.radius;
        }
    }

    /// <summary>A road, by its centre line.</summary>
    public sealed unsafe class Road
    {
        public readonly Double3[] Points;
        /// <summary>It is null where the road does not end on a site.</summary>
        public readonly string FromSite, ToSite;
        public readonly Crossing[] Crossings;
        public readonly float Width;
        public readonly Surface Surface;

        internal Road(Raw.Road raw)
        {
            Points = Copy.List<Double3>(raw.points, raw.point_count);
            FromSite = Copy.Text(raw.from_site);
            ToSite = Copy.Text(raw.to_site);
            Crossings = Copy.Each(raw.crossing_count, n => new Crossing(raw.crossings[n]));
            Width = raw.width;
            Surface = raw.surface;
        }
    }

    /// <summary>A bridge or a ford, by the centre line of its deck.</summary>
    public sealed unsafe class Crossing
    {
        public readonly Double3[] Points;
        public readonly float Width, WaterLevel;
        public readonly bool IsBridge;

        internal Crossing(Raw.Crossing raw)
        {
            Points = Copy.List<Double3>(raw.points, raw.point_count);
            Width = raw.width;
            WaterLevel = raw.water_level;
            IsBridge = raw.is_bridge != 0;
        }
    }
}
