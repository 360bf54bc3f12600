using System;
using System.Runtime.InteropServices;

namespace Seamkit.Raw
{
    // The header's functions, under its names.
    static unsafe class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Name = "__Internal";
#else
        const string Name = "seamkit_c";
#endif
        const CallingConvention Cdecl = CallingConvention.Cdecl;

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern uint seamkit_abi_version();

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern byte* seamkit_version();

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void seamkit_free(void* owned);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_provoke_panic();

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_reply_bytes(IntPtr reply, byte[] bytes, UIntPtr size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_reply_error(IntPtr reply, byte[] message);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_reply_name(IntPtr reply, byte[] name);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_terrain_load(byte[] path, out IntPtr terrain);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_terrain_from_bytes(
            byte[] bytes, UIntPtr size, byte[] name, Files* files, out IntPtr terrain);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_terrain_summary(Handle terrain, Summary** summary);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_terrain_contains(Handle terrain, ChunkPos pos, out byte contains);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_terrain_set_cache_limit(Handle terrain, UIntPtr bytes);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_terrain_height(
            Handle terrain, double x, double z, out double height, out byte found);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_terrain_probe(
            Handle terrain, double x, double z, Probe* probe, out byte found);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_terrain_cast_ray(
            Handle terrain, Double3 from, Double3 direction, double reach, RayHit* hit, out byte found);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_terrain_spawn_point(
            Handle terrain, double x, double z, float radius, float slope, float reach, Double3* place, out byte found);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_terrain_places(Handle terrain, Places** places);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_terrain_raise(
            Handle terrain, double x, double z, float radius, float height, Edited** edited);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_terrain_add_edit(
            Handle terrain, byte[] toml, Files* files, Edited** edited);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_terrain_remove_edit(Handle terrain, ulong id, Edited** edited);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_terrain_revision(Handle terrain, ChunkPos pos, out ulong revision);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_terrain_chunk(Handle terrain, ChunkPos pos, Chunk** chunk);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_terrain_meshes(
            Handle terrain, ChunkPos pos, uint lod, byte isFlat, Meshes** meshes);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_terrain_colliders(Handle terrain, ChunkPos pos, Colliders** colliders);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_scene_settings(double viewDistance, SceneSettings* settings);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_scene_new(Handle terrain, SceneSettings* settings, out IntPtr scene);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_scene_update(Handle scene, Double3 viewpoint);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_scene_next_event(Handle scene, byte wait, SceneEvent** next);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_scene_is_settled(Handle scene, out byte isSettled);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_scene_reset(Handle scene, Handle terrain, SceneSettings* settings);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_scene_material_table(
            Handle scene, ulong palette, ChunkPos origin, MaterialTable** table);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_collider_stream_new(Handle terrain, out IntPtr stream);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_collider_stream_update(
            Handle stream, Body* bodies, UIntPtr count, byte wait);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_collider_stream_next_event(Handle stream, ColliderEvent** next);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Error* seamkit_collider_stream_reset(Handle stream, Handle terrain);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern ChunkPos seamkit_origin_near(Double3 world);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern ChunkPos seamkit_origin_following(ChunkPos origin, Float3 local, float reach);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Float3 seamkit_origin_place(ChunkPos origin, ChunkPos corner);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Double3 seamkit_origin_to_world(ChunkPos origin, Float3 local);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Float3 seamkit_origin_to_local(ChunkPos origin, Double3 world);
    }
}
