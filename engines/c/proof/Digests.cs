// Works out the pinned digests from what the C# binding gives:  Digests.exe PINNED.json FOLDER_OF_WORLDS
// A world that is a file is read both from its path and through the callbacks.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using System.Text;
using System.Web.Script.Serialization;
using Seamkit;

static class Digests
{
    public sealed class Case
    {
        public string Name { get; set; }
        public string File { get; set; }
        public string[] World { get; set; }
        public string[] Materials { get; set; }
        public Dictionary<string, string> Digests { get; set; }
    }

    static readonly Dictionary<string, MemoryStream> Streams = new Dictionary<string, MemoryStream>();
    static int compared, different;

    static int Main(string[] arguments)
    {
        Case[] cases = new JavaScriptSerializer().Deserialize<Case[]>(File.ReadAllText(arguments[0]));
        foreach (Case pinned in cases)
        {
            if (pinned.File == null)
            {
                byte[] text = Encoding.UTF8.GetBytes(string.Join("\n", pinned.World));
                Compare(pinned, SeamkitTerrain.FromBytes(text, "pinned"));
                continue;
            }
            Compare(pinned, SeamkitTerrain.Load(Path.Combine(arguments[1], pinned.File)));
            Compare(pinned, new Assets(arguments[1]).Load(pinned.File));
        }
        Console.WriteLine($"C#: {cases.Length} worlds, {compared} digests compared, {different} differ");
        return compared == 0 || different > 0 ? 1 : 0;
    }

    static void Compare(Case pinned, SeamkitTerrain terrain)
    {
        Streams.Clear();
        foreach (string quantity in pinned.Digests.Keys) Streams[quantity] = new MemoryStream();
        using (terrain)
        {
            Summary summary = terrain.Summary();
            for (ChunkPos pos = summary.FirstChunk; pos.Z <= summary.LastChunk.Z; pos.Z++)
                for (pos.X = summary.FirstChunk.X; pos.X <= summary.LastChunk.X; pos.X++)
                    if (terrain.Contains(pos)) PutChunk(terrain, pos, pinned.Materials ?? new string[0]);
        }
        foreach (var wanted in pinned.Digests)
        {
            byte[] bytes = Streams[wanted.Key].ToArray(), hash = SHA256.Create().ComputeHash(bytes);
            string found = $"{bytes.Length} {string.Concat(hash.Take(8).Select(it => it.ToString("x2")))}";
            compared++;
            if (found == wanted.Value) continue;
            Console.WriteLine($"{pinned.Name}, {wanted.Key}: {found}, not {wanted.Value}");
            different++;
        }
    }

    static void PutChunk(SeamkitTerrain terrain, ChunkPos pos, string[] materials)
    {
        using (Chunk chunk = terrain.Chunk(pos))
        using (Meshes meshes = terrain.Meshes(pos))
        {
            Put("base", chunk.Base.ToArray());
            Put("heights", chunk.Heights.ToArray());
            Put("normals", chunk.Normals.ToArray());
            Put("colours", chunk.Colours.ToArray());
            Put("surfaces", chunk.Surfaces.ToArray());
            Put("water levels", chunk.Water.ToArray());
            Put("ground mesh", meshes.Ground.Positions.ToArray());
            Put("ground mesh", meshes.Ground.Indices.ToArray());
            Put("water mesh", meshes.Water.Positions.ToArray());
            Put("water mesh", meshes.Water.Indices.ToArray());
            foreach (Instance[] all in chunk.Scatter.Select(it => it.Instances.ToArray()))
            {
                Put("scatter", Array.ConvertAll(all, it => it.Id));
                Put("scatter", Array.ConvertAll(all, it => it.Position));
                Put("scatter", Array.ConvertAll(all, it => it.Rotation));
                Put("scatter", Array.ConvertAll(all, it => it.Scale));
                Put("scatter", Array.ConvertAll(all, it => it.Tint));
            }
            foreach (MaterialWeights material in chunk.Materials.Where(it => materials.Contains(it.Name)))
                Put("materials", material.Weights.ToArray());
        }
    }

    static void Put<T>(string quantity, T[] items) where T : struct
    {
        var bytes = new byte[items.Length * Marshal.SizeOf<T>()];
        var pin = GCHandle.Alloc(items, GCHandleType.Pinned);
        Marshal.Copy(pin.AddrOfPinnedObject(), bytes, 0, bytes.Length);
        pin.Free();
        Streams[quantity].Write(bytes, 0, bytes.Length);
    }
}
