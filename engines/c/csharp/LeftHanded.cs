namespace Seamkit
{
    /// <summary>
    /// Converts between seamkit's right-handed frame and Unity's left-handed one, in either direction. It negates x, as
    /// Unity's importers of meshes do, so streamed ground lies on exported ground.
    /// </summary>
    public static class LeftHanded
    {
        /// <summary>A place, a direction or a normal.</summary>
        public static Float3 Vector(Float3 it) => new Float3(-it.X, it.Y, it.Z);

        public static Double3 Vector(Double3 it) => new Double3(-it.X, it.Y, it.Z);

        public static Float4 Rotation(Float4 it) => new Float4(it.X, -it.Y, -it.Z, it.W);

        /// <summary>The positions or the normals of a mesh.</summary>
        public static Float3[] Vectors(Buffer<Float3> buffer)
        {
            Float3[] all = buffer.ToArray();
            for (int n = 0; n < all.Length; n++) all[n].X = -all[n].X;
            return all;
        }

        /// <summary>The indices of a mesh, with each triangle turned clockwise, which is Unity's front.</summary>
        public static int[] Triangles(Buffer<uint> indices)
        {
            int[] all = indices.ToArray<int>();
            for (int n = 0; n < all.Length; n += 3)
            {
                int second = all[n + 1];
                all[n + 1] = all[n + 2];
                all[n + 2] = second;
            }
            return all;
        }
    }
}
