using System;
using Seamkit.Raw;

namespace Seamkit
{
    /// <summary>The native library.</summary>
    public static unsafe class Library
    {
        /// <summary>The version of the interface that this binding was written for.</summary>
        public const uint AbiVersion = 1;
        /// <summary>The metres along a chunk's side.</summary>
        public const int ChunkSize = 64;
        /// <summary>How many surfaces there are.</summary>
        public const int SurfaceCount = 8;

        /// <summary>The library's release, such as "0.1.0".</summary>
        public static string Version => Copy.Text(Native.seamkit_version());

        internal static void CheckVersion()
        {
            uint found = Native.seamkit_abi_version();
            if (found == AbiVersion) return;
            throw new NotSupportedException(
                $"seamkit_c has interface {found}, and these C# files {AbiVersion}. Take both from one release.");
        }

        internal static void Check(Error* error)
        {
            if (error == null) return;
            using (new Handle(error)) throw new SeamkitException(*error);
        }

        internal static byte Byte(bool value) => value ? (byte)1 : (byte)0;
    }

    /// <summary>Why a call failed. The message is whole and fit for a log, and may have several lines.</summary>
    public sealed unsafe class SeamkitException : Exception
    {
        public readonly ErrorKind Kind;
        /// <summary>The place at fault in a world file or an edit's text, from 1. It is 0 if there is none.</summary>
        public readonly int Line, Column;

        internal SeamkitException(Error raw) : base(Copy.Text(raw.message))
        {
            Kind = raw.kind;
            Line = (int)raw.line;
            Column = (int)raw.column;
        }
    }
}
