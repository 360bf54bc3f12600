using System;
using System.Runtime.InteropServices;
using Seamkit.Raw;

namespace Seamkit
{
    /// <summary>A result that holds memory of the library's. Dispose of it once you have read its buffers.</summary>
    public abstract unsafe class Owner : IDisposable
    {
        internal readonly Handle Handle;

        internal Owner(void* owned) { Handle = new Handle(owned); }

        public void Dispose() => Handle.Dispose();
    }

    /// <summary>
    /// A read-only list in the memory of an <see cref="Owner"/>. Once that is disposed of, reading it throws.
    /// </summary>
    public unsafe struct Buffer<T> where T : struct
    {
        readonly Handle owner;
        readonly IntPtr first;
        public readonly int Count;

        internal Buffer(Handle owner, void* first, UIntPtr count, ulong times = 1)
        {
            this.owner = owner;
            this.first = (IntPtr)first;
            Count = first == null ? 0 : checked((int)((ulong)count * times));
        }

        /// <summary>Where it starts, for an upload with no copy. Keep the owner in a `using` while you read.</summary>
        public IntPtr Pointer
        {
            get { using (owner.Borrow()) return first; }
        }

        public T[] ToArray() => ToArray<T>();

        /// <summary>A copy as another type of the same layout, such as an engine's own vector.</summary>
        public TOther[] ToArray<TOther>() where TOther : struct
        {
            var items = new TOther[Count];
            CopyTo(items);
            return items;
        }

        /// <summary>Copies it to the start of an array that you reuse, which makes no garbage.</summary>
        public void CopyTo<TOther>(TOther[] items) where TOther : struct
        {
            if (items == null) throw new ArgumentNullException(nameof(items));
            if (Marshal.SizeOf<TOther>() != Marshal.SizeOf<T>())
                throw new ArgumentException($"A {typeof(TOther).Name} has not the size of a {typeof(T).Name}.");
            if (items.Length < Count)
                throw new ArgumentException($"The array has {items.Length} items, and needs {Count}.", nameof(items));
            using (owner.Borrow()) Copy.Into(items, (void*)first, Count);
        }
    }
}
