using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Seamkit.Raw
{
    // Texts and lists, between the library's memory and .NET's.
    static unsafe class Copy
    {
        static readonly Encoding Strict = new UTF8Encoding(false, true);

        // The marshaller's own strings would take the system's code page on Windows.
        public static byte[] Utf8(string text, string name)
        {
            if (text == null) throw new ArgumentNullException(name);
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("The text holds the character 0.", name);
            return Strict.GetBytes(text + "\0");
        }

        public static string Text(byte* text)
        {
            if (text == null) return null;
            int length = 0;
            while (text[length] != 0) length++;
            return Strict.GetString(text, length);
        }

        public static string[] Texts(byte** texts, UIntPtr count) => Each(count, n => Text(texts[n]));

        public static T[] Each<T>(UIntPtr count, Func<int, T> item)
        {
            var items = new T[(int)count];
            for (int n = 0; n < items.Length; n++) items[n] = item(n);
            return items;
        }

        public static T[] List<T>(void* first, UIntPtr count) where T : struct
        {
            var items = new T[(int)count];
            Into(items, first, items.Length);
            return items;
        }

        public static void Into<T>(T[] items, void* first, int count) where T : struct
        {
            long size = Marshal.SizeOf<T>();
            var pin = GCHandle.Alloc(items, GCHandleType.Pinned);
            try { Buffer.MemoryCopy(first, (void*)pin.AddrOfPinnedObject(), items.Length * size, count * size); }
            finally { pin.Free(); }
        }
    }
}
