using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Seamkit.Raw;
using static Seamkit.Library;
using static Seamkit.Raw.Native;

namespace Seamkit
{
    /// <summary>All that is drawn of a terrain round a camera. Its own threads build the pieces.</summary>
    public sealed unsafe class SeamkitScene : Owner
    {
        public SeamkitScene(SeamkitTerrain terrain, SceneSettings settings) : base(New(terrain, settings)) { }

        /// <summary>Whether every event that the last update calls for has been taken.</summary>
        public bool IsSettled
        {
            get
            {
                Check(seamkit_scene_is_settled(Handle, out byte isSettled));
                return isSettled != 0;
            }
        }

        /// <summary>Moves the viewpoint, in world metres, and takes note of any edits. Call it once a frame.</summary>
        public void Update(Double3 viewpoint) => Check(seamkit_scene_update(Handle, viewpoint));

        /// <summary>
        /// The next event, or null if none is ready. A frame may end after any. With <paramref name="wait"/>, it is
        /// null only once the scene is settled.
        /// </summary>
        public SceneEvent NextEvent(bool wait = false)
        {
            Raw.SceneEvent* raw;
            Check(seamkit_scene_next_event(Handle, Byte(wait), &raw));
            return raw == null ? null : new SceneEvent(raw);
        }

        /// <summary>
        /// Goes over to another terrain or other settings. The old view stays until the new one is there.
        /// </summary>
        public void Reset(SeamkitTerrain terrain, SceneSettings settings)
        {
            Handle next = SeamkitTerrain.HandleOf(terrain);
            SceneSettings.Lend(settings, raw => Check(seamkit_scene_reset(Handle, next, raw)));
        }

        /// <summary>The table of the palette with this piece id. Ask again whenever the origin moves.</summary>
        public MaterialTable MaterialTable(ulong palette, Origin origin)
        {
            Raw.MaterialTable* raw;
            Check(seamkit_scene_material_table(Handle, palette, origin.Chunk, &raw));
            using (new Handle(raw)) return new MaterialTable(*raw);
        }

        static void* New(SeamkitTerrain terrain, SceneSettings settings)
        {
            IntPtr scene = IntPtr.Zero;
            Handle shown = SeamkitTerrain.HandleOf(terrain);
            SceneSettings.Lend(settings, raw => Check(seamkit_scene_new(shown, raw, out scene)));
            return (void*)scene;
        }
    }

    /// <summary>How much a scene shows. Distances are metres, and the header gives each range.</summary>
    public sealed unsafe class SceneSettings
    {
        public double ViewDistance, ChunkDistance, ScreenError, TreeDistance, CoverDistance, PropDetail;
        public uint TextureSize, Workers;
        /// <summary>The names of the scatter layers that you show with your own objects.</summary>
        public readonly List<string> OwnLayers = new List<string>();

        /// <summary>The default settings for a view of so many metres. With 0, only the chunks show.</summary>
        public SceneSettings(double viewDistance)
        {
            CheckVersion();
            Raw.SceneSettings raw;
            Check(seamkit_scene_settings(viewDistance, &raw));
            ViewDistance = raw.view_distance;
            ChunkDistance = raw.chunk_distance;
            ScreenError = raw.screen_error;
            TreeDistance = raw.tree_distance;
            CoverDistance = raw.cover_distance;
            PropDetail = raw.prop_detail;
            TextureSize = raw.texture_size;
            Workers = raw.workers;
        }

        internal delegate void Borrower(Raw.SceneSettings* raw);

        internal static void Lend(SceneSettings settings, Borrower use)
        {
            if (settings == null) throw new ArgumentNullException(nameof(settings));
            var names = settings.OwnLayers.ConvertAll(name => Copy.Utf8(name, nameof(OwnLayers)));
            var pins = names.ConvertAll(name => GCHandle.Alloc(name, GCHandleType.Pinned));
            try
            {
                fixed (IntPtr* first = pins.ConvertAll(pin => pin.AddrOfPinnedObject()).ToArray())
                {
                    var raw = new Raw.SceneSettings
                    {
                        view_distance = settings.ViewDistance,
                        chunk_distance = settings.ChunkDistance,
                        screen_error = settings.ScreenError,
                        tree_distance = settings.TreeDistance,
                        cover_distance = settings.CoverDistance,
                        prop_detail = settings.PropDetail,
                        texture_size = settings.TextureSize,
                        workers = settings.Workers,
                        own_layer_count = (UIntPtr)pins.Count,
                        own_layers = (byte**)first,
                    };
                    use(&raw);
                }
            }
            finally
            {
                pins.ForEach(pin => pin.Free());
            }
        }
    }

    /// <summary>
    /// One step of keeping your copy of a scene up to date. What its kind does not name is null or empty.
    /// </summary>
    public sealed unsafe class SceneEvent : Owner
    {
        public readonly SceneEventKind Kind;
        /// <summary>Of a piece that is added: the chunk from whose corner its x and z count.</summary>
        public readonly ChunkPos Corner;
        /// <summary>Of a piece that is added. Keep the piece hidden until a swap shows it.</summary>
        public readonly ulong Id;
        public readonly Palette Palette;
        public readonly Ground Ground;
        public readonly Props Props;
        public readonly Scatter Layer;
        /// <summary>Of a swap: the pieces to show and to delete, all in one frame.</summary>
        public readonly ulong[] Shown, Removed;
        /// <summary>It is for your log, and has not been thrown. The rest of the scene goes on.</summary>
        public readonly SeamkitException Error;

        internal SceneEvent(Raw.SceneEvent* raw) : base(raw)
        {
            Kind = raw->kind;
            Corner = raw->corner;
            Id = raw->id;
            if (raw->palette != null) Palette = new Palette(Handle, *raw->palette);
            if (raw->ground != null) Ground = new Ground(Handle, *raw->ground);
            if (raw->props != null) Props = new Props(Handle, *raw->props);
            if (raw->layer != null) Layer = new Scatter(Handle, *raw->layer);
            if (raw->error != null) Error = new SeamkitException(*raw->error);
            Shown = Copy.List<ulong>(raw->shown, raw->shown_count);
            Removed = Copy.List<ulong>(raw->removed, raw->removed_count);
        }
    }
}
