// Holds the C# binding to its page, on the world in engines/proof:  Calls.exe FOLDER
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Text;
using System.Threading.Tasks;
using Seamkit;

static class Calls
{
    const double West = 5000000;
    static readonly ChunkPos First = new ChunkPos(78125, -1), Bridged = new ChunkPos(78132, 0);

    sealed class Locked : IFiles
    {
        public byte[] Read(string name) => throw new IOException($"«{name}» is locked");

        public IEnumerable<string> List(string folder) => null;
    }

    static void Main(string[] arguments)
    {
        Errors();
        using (SeamkitTerrain terrain = new Assets(arguments[0]).Load("world.toml"))
        {
            Queries(terrain);
            Edits(terrain);
            // .NET finds this by a signal, and so does the engine that has just run the kit file.
            Throws<NullReferenceException>(() => terrain.Probe(0, 0).Kit.ToString());
            Lifetimes(terrain);
            Handedness(terrain);
            Solids(terrain);
            Scene(terrain);
        }
        Console.WriteLine($"C#: the binding of {Library.Version} answers as its page says");
    }

    static void Expect(bool condition, [CallerLineNumber] int line = 0)
    {
        if (!condition) throw new Exception($"Calls.cs:{line}: this is false");
    }

    static T Throws<T>(Action call, [CallerLineNumber] int line = 0) where T : Exception
    {
        try { call(); }
        catch (T thrown) { return thrown; }
        throw new Exception($"Calls.cs:{line}: this threw nothing");
    }

    static SeamkitTerrain FromText(string text, IFiles files = null) =>
        SeamkitTerrain.FromBytes(Encoding.UTF8.GetBytes(text), "世界.toml", files);

    static unsafe void Errors()
    {
        var bad = Throws<SeamkitException>(() => FromText("seed = 1\nblock = [{ kit = 'förest', at = [0, 0] }]"));
        Expect(bad.Kind == ErrorKind.File && bad.Line == 2 && bad.Column == 18);
        Expect(bad.Message.StartsWith("世界.toml:2:18", StringComparison.Ordinal) && bad.Message.Contains("förest"));
        const string Named = "kits.zigzag.file = 'hügel.kit'\nblock = [{ kit = 'zigzag', at = [0, 0] }]";
        Expect(Throws<SeamkitException>(() => FromText(Named, new Locked())).Message.Contains("«hügel.kit» is locked"));
        Throws<ArgumentNullException>(() => SeamkitTerrain.Load(null));
        Throws<ArgumentException>(() => SeamkitTerrain.Load("world.toml\0.bak"));
        Expect(Throws<SeamkitException>(() => new SceneSettings(-1)).Kind == ErrorKind.Argument);
        var panic = Throws<SeamkitException>(() => Library.Check(Seamkit.Raw.Native.seamkit_provoke_panic()));
        Expect(panic.Kind == ErrorKind.Panic);
    }

    static void Queries(SeamkitTerrain terrain)
    {
        Probe probe = terrain.Probe(West + 40, -30);
        Expect(probe.Material == "flagstones" && probe.Surface == Surface.Rock && probe.WaterLevel == null);
        Expect(probe.Height == terrain.Height(West + 40, -30) && terrain.Height(West + 128, -20) == null);
        RayHit hit = terrain.CastRay(new Double3(West + 480, 100, 50), new Double3(0, -1, 0), 100);
        Expect(hit.IsBridge && Math.Abs(hit.Point.Y - hit.Ground.DeckHeight.Value) < 0.001);
        Double3 start = terrain.SpawnPoint(West + 128, -20).Value;
        Expect(start.Y == terrain.Height(start.X, start.Z));
        Places places = terrain.Places();
        Expect(places.Sites.Select(it => it.Name).SequenceEqual(new[] { "west", "east" }));
        Expect(places.Roads.Single().Points.Last().X == West + 560 && places.Roads[0].Crossings.Single().IsBridge);
        Expect(terrain.Summary().Files.Contains("assets/ridges.kit"));
        Expect(Throws<SeamkitException>(() => terrain.Chunk(new ChunkPos(0, 0))).Kind == ErrorKind.Outside);

        Origin origin = Origin.Near(start), next = origin.Following(new Float3(640, 0, 0), 500);
        Expect(origin.ToWorld(origin.ToLocal(start)).X == start.X && next.Place(origin.Chunk).X == -640);
    }

    // The kit file's kit runs on .NET's own threads.
    static void Edits(SeamkitTerrain terrain) => Parallel.For(0, 4, n =>
    {
        double x = West + 712 + 14 * n, before = terrain.Height(x, 100).Value;
        string text = FormattableString.Invariant($"kind = 'lower'\nat = [{x}, 100]\nradius = 4\ndepth = 2");
        Edited pit = n % 2 == 0 ? terrain.Raise(x, 100, 4, -2) : terrain.AddEdit(text);
        Expect(terrain.Height(x, 100) == before - 2 && terrain.Revision(pit.Chunks[0]) > 0);
        terrain.RemoveEdit(pit.Id);
        Expect(terrain.Height(x, 100) == before);
    });

    static void Lifetimes(SeamkitTerrain terrain)
    {
        Buffer<double> heights = terrain.Chunk(First).Heights;
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Expect(heights.ToArray()[0] == terrain.Height(West, -64));
        Throws<ArgumentException>(() => heights.CopyTo(new double[3]));
        Throws<ArgumentException>(() => heights.ToArray<float>());
        using (Chunk chunk = terrain.Chunk(First)) heights = chunk.Heights;
        Throws<ObjectDisposedException>(() => heights.ToArray());
        SeamkitTerrain gone = FromText("block = [{ kit = 'desert', at = [0, 0] }]");
        gone.Dispose();
        gone.Dispose();
        Throws<ObjectDisposedException>(() => gone.Height(0, 0));
    }

    static Vector3 Of(Float3 it) => new Vector3(it.X, it.Y, it.Z);

    static Quaternion Of(Float4 it) => new Quaternion(it.X, it.Y, it.Z, it.W);

    static void Handedness(SeamkitTerrain terrain)
    {
        using (Meshes meshes = terrain.Meshes(First))
        {
            Vector3[] at = Array.ConvertAll(LeftHanded.Vectors(meshes.Ground.Positions), Of);
            int[] corners = LeftHanded.Triangles(meshes.Ground.Indices);
            Expect(at[1].X == -meshes.Ground.Positions.ToArray<Vector3>()[1].X && at[1].X < 0);
            // Unity's front is the side that this product points to.
            for (int n = 0; n < corners.Length; n += 3)
                Expect(Vector3.Cross(at[corners[n + 1]] - at[corners[n]], at[corners[n + 2]] - at[corners[n]]).Y > 0);
        }
        var turn = new Float4(0.1f, 0.7f, -0.5f, 0.5f);
        var arm = new Float3(1, 2, 3);
        Vector3 turned = Vector3.Transform(Of(arm), Of(turn));
        Vector3 mirrored = Vector3.Transform(Of(LeftHanded.Vector(arm)), Of(LeftHanded.Rotation(turn)));
        Expect(Vector3.Distance(mirrored, turned * new Vector3(-1, 1, 1)) < 1e-5);
    }

    static void Solids(SeamkitTerrain terrain)
    {
        using (var stream = new ColliderStream(terrain))
        {
            Func<ColliderEventKind, int> count = kind =>
            {
                int seen = 0;
                for (ColliderEvent next; (next = stream.NextEvent()) != null; next.Dispose(), seen++)
                {
                    Expect(next.Kind == kind && (next.Colliders != null) == (kind == ColliderEventKind.Load));
                    Expect(next.Pos.Equals(Bridged));
                    Expect(next.Colliders == null || next.Colliders.Bridges.Indices.Count > 0);
                }
                return seen;
            };
            var bodies = new[] { new Body(new Double3(West + 480, 45, 40), 16) };
            stream.Update(bodies, wait: true);
            Expect(count(ColliderEventKind.Load) == 1);
            stream.Reset(terrain);
            stream.Update(bodies);
            Expect(count(ColliderEventKind.Load) == 1);
            stream.Update(new Body[0]);
            Expect(count(ColliderEventKind.Drop) == 1);
        }
        using (Colliders solid = terrain.Colliders(First))
            Expect(solid.GridSide == 65 && solid.Obstacles.ToArray().Any(it => it.IsCylinder));
    }

    static void Scene(SeamkitTerrain terrain)
    {
        var settings = new SceneSettings(600) { ChunkDistance = 100, TextureSize = 16 };
        settings.OwnLayers.AddRange(new[] { "menhirs", "nöne" });
        var seen = new HashSet<string>();
        using (var scene = new SeamkitScene(terrain, settings))
        {
            scene.Update(new Double3(West + 140, 44, 40));
            for (SceneEvent next; (next = scene.NextEvent(wait: true)) != null; next.Dispose())
            {
                seen.Add(next.Kind.ToString());
                if (next.Palette != null)
                {
                    Expect(next.Palette.ColourHeight.ToArray().Length == 4 * 341 * next.Palette.LayerCount);
                    Expect(scene.MaterialTable(next.Id, new Origin(First)).Names.Contains("flagstones"));
                }
                if (next.Ground != null)
                {
                    Expect(next.Ground.Mesh.Positions.ToArray().All(it => it.Y <= next.Ground.Highest && it.X >= 0));
                    Expect(next.Ground.IsFar == next.Ground.FarImage.Bytes.ToArray().Any());
                    seen.Add(next.Ground.IsFar ? "tile" : "chunk");
                }
                if (next.Props != null)
                {
                    Expect(next.Props.Instances.ToArray().All(it => it.Position.Y >= next.Props.Least.Y));
                    Expect(next.Props.Parts.All(part => part.Mesh.Indices.Count > 0));
                    seen.Add(next.Props.Kind.ToString());
                }
                Expect(next.Layer == null || next.Layer.Layer == "menhirs");
                Expect(next.Error == null || next.Error.Message.Contains("`nöne`"));
            }
            Expect(scene.IsSettled && seen.IsSupersetOf(new[] { "tile", "chunk" }));
            Expect(seen.IsSupersetOf(Enum.GetNames(typeof(SceneEventKind)).Concat(Enum.GetNames(typeof(PropsKind)))));
            settings.Workers = 0;
            Expect(Throws<SeamkitException>(() => scene.Reset(terrain, settings)).Message.Contains("workers"));
        }
    }
}
