using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Seamkit;

// The files of a folder, as an engine's assets would hand them over.
sealed class Assets : IFiles
{
    readonly string root;

    public Assets(string root) { this.root = root; }

    public SeamkitTerrain Load(string name) => SeamkitTerrain.FromBytes(Read(name), name, this);

    public byte[] Read(string name)
    {
        // Whatever the call needs must outlive a collection in the middle of it.
        GC.Collect();
        string path = Path.Combine(root, name);
        return File.Exists(path) ? File.ReadAllBytes(path) : null;
    }

    public IEnumerable<string> List(string folder)
    {
        var place = new DirectoryInfo(Path.Combine(root, folder));
        if (!place.Exists) return null;
        return place.GetFileSystemInfos().Select(it => it.Name + (it is DirectoryInfo ? "/" : ""));
    }
}
