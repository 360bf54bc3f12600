using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
#if UNITY_5_3_OR_NEWER
using AOT;
#endif

namespace Seamkit.Raw
{
    // Lends an IFiles to the library for one call. IL2CPP can call back only static methods that carry the attribute.
    sealed unsafe class FileCallbacks : IDisposable
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void Callback(IntPtr context, IntPtr name, IntPtr reply);

        // The fields keep the delegates from the garbage collector.
        static readonly Callback Reader = Read, Lister = List;

        readonly IFiles files;
        GCHandle self;
        ExceptionDispatchInfo failure;

        public FileCallbacks(IFiles files, out Files raw)
        {
            this.files = files;
            self = GCHandle.Alloc(this);
            raw = new Files { context = GCHandle.ToIntPtr(self) };
            if (files == null) return;
            raw.read = Marshal.GetFunctionPointerForDelegate(Reader);
            raw.list = Marshal.GetFunctionPointerForDelegate(Lister);
        }

        // A listing that failed may have hidden a file, so a world that loaded without it cannot be trusted.
        public void ThrowIfListFailed(void* result)
        {
            if (failure == null) return;
            Native.seamkit_free(result);
            failure.Throw();
        }

        public void Dispose() => self.Free();

        // No exception may unwind through the library, so both catch all.
        [MonoPInvokeCallback(typeof(Callback))]
        static void Read(IntPtr context, IntPtr name, IntPtr reply)
        {
            try
            {
                byte[] bytes = Of(context).files.Read(Copy.Text((byte*)name));
                if (bytes != null) Library.Check(Native.seamkit_reply_bytes(reply, bytes, (UIntPtr)bytes.Length));
            }
            catch (Exception cause)
            {
                byte[] message = System.Text.Encoding.UTF8.GetBytes(cause.Message + "\0");
                Native.seamkit_free(Native.seamkit_reply_error(reply, message));
            }
        }

        [MonoPInvokeCallback(typeof(Callback))]
        static void List(IntPtr context, IntPtr folder, IntPtr reply)
        {
            try
            {
                foreach (string name in Of(context).files.List(Copy.Text((byte*)folder)) ?? new string[0])
                    Library.Check(Native.seamkit_reply_name(reply, Copy.Utf8(name, nameof(name))));
            }
            catch (Exception cause)
            {
                Of(context).failure = ExceptionDispatchInfo.Capture(cause);
            }
        }

        static FileCallbacks Of(IntPtr context) => (FileCallbacks)GCHandle.FromIntPtr(context).Target;
    }

#if !UNITY_5_3_OR_NEWER
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type callback) { }
    }
#endif
}
