using System;
using System.Runtime.InteropServices;

namespace Seamkit.Raw
{
    // Anything that seamkit_free takes.
    sealed unsafe class Handle : SafeHandle
    {
        public Handle(void* owned) : base(IntPtr.Zero, true) { SetHandle((IntPtr)owned); }

        public override bool IsInvalid => handle == IntPtr.Zero;

        // Keeps the memory from being freed, by another thread or by the finalizer, while pointers into it are read.
        public Lease Borrow() => new Lease(this);

        protected override bool ReleaseHandle()
        {
            Native.seamkit_free((void*)handle);
            return true;
        }

        public struct Lease : IDisposable
        {
            readonly Handle owner;

            public Lease(Handle owner)
            {
                bool isAdded = false;
                owner.DangerousAddRef(ref isAdded);
                this.owner = owner;
            }

            public void Dispose() => owner.DangerousRelease();
        }
    }
}
