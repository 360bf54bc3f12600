using System;

namespace Seamkit
{
    // These have the layouts of the header's structs, so lists of them are copied as plain memory.

    /// <summary>Two floats, such as a place in an image.</summary>
    public struct Float2
    {
        public float X, Y;
    }

    /// <summary>Metres from a nearby corner, a direction, or red, green and blue as linear light.</summary>
    public struct Float3
    {
        public float X, Y, Z;

        public Float3(float x, float y, float z) { X = x; Y = y; Z = z; }
    }

    /// <summary>Four floats, such as a unit quaternion.</summary>
    public struct Float4
    {
        public float X, Y, Z, W;

        public Float4(float x, float y, float z, float w) { X = x; Y = y; Z = z; W = w; }
    }

    /// <summary>A place in world metres, or a direction.</summary>
    public struct Double3
    {
        public double X, Y, Z;

        public Double3(double x, double y, double z) { X = x; Y = y; Z = z; }
    }

    /// <summary>The index of a chunk. Its corner lies at 64 times these, in world metres.</summary>
    public struct ChunkPos : IEquatable<ChunkPos>
    {
        public int X, Z;

        public ChunkPos(int x, int z) { X = x; Z = z; }

        public bool Equals(ChunkPos other) => X == other.X && Z == other.Z;

        public override bool Equals(object other) => other is ChunkPos && Equals((ChunkPos)other);

        public override int GetHashCode() => unchecked(X * 92821 + Z);

        public override string ToString() => $"[{X}, {Z}]";
    }

    /// <summary>Something that must not fall through the ground.</summary>
    public struct Body
    {
        /// <summary>World metres.</summary>
        public Double3 Position;
        /// <summary>The metres on the map within which all is solid, from 16 to 1,024.</summary>
        public double Radius;

        public Body(Double3 position, double radius = 48) { Position = position; Radius = radius; }
    }

    /// <summary>One tree, rock or other thing on the ground. Its id is the same in every build of the world.</summary>
    public struct Instance
    {
        public ulong Id;
        public Float3 Position;
        public Float4 Rotation;
        public float Scale;
        public Float3 Tint;
    }

    /// <summary>One instance of some <see cref="Props"/>, as 13 floats for a GPU.</summary>
    public struct PropInstance
    {
        public Float3 Position;
        public float Scale;
        public Float4 Rotation;
        public Float3 Tint;
        /// <summary>See <see cref="PropsKind"/>.</summary>
        public float Limit;
        /// <summary>The metres of water over its foot, or -1,000 on dry ground.</summary>
        public float Depth;
    }

    /// <summary>The solid of one tree or rock: a box, or a cylinder round y.</summary>
    public struct Obstacle
    {
        public ulong Id;
        public Float3 Centre;
        public Float4 Rotation;
        /// <summary>Its whole extent before the rotation. For a cylinder, x and z are the diameter.</summary>
        public Float3 Size;
#pragma warning disable 649 // The library fills it in.
        readonly byte isCylinder;
#pragma warning restore 649

        public bool IsCylinder => isCylinder != 0;
    }

    /// <summary>The broad kinds of ground.</summary>
    public enum Surface : uint { Grass, Dirt, Rock, Sand, Snow, Gravel, Coral, Lava }

    /// <summary>The sorts of failure.</summary>
    public enum ErrorKind : uint { Argument = 1, File, Outside, Fault, Edit, Panic, System }

    /// <summary>What a <see cref="ColliderEvent"/> asks for.</summary>
    public enum ColliderEventKind : uint { Load, Drop, Error }

    /// <summary>What a <see cref="SceneEvent"/> asks for.</summary>
    public enum SceneEventKind : uint { AddPalette, AddGround, AddProps, AddLayer, Swap, Error }

    /// <summary>Whether an instance's limit is a distance, a distance on the map, or a rank of ground cover.</summary>
    public enum PropsKind : uint { Scatter, FarTrees, Cover }
}
