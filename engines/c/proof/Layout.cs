// Prints C++ that compiles only if the binding's structs, functions and constants are those of the header:
//     Layout.exe seamkit.h
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Seamkit;

static class Layout
{
    // C# has no const, and takes a byte for a bool or a char, and a plain pointer for a handle or a callback.
    const string Preamble = @"#include ""seamkit.h""
template <class T> struct Plain { using Is = T; };
template <class T> using Of = typename Plain<T>::Is;
template <class T> struct Plain<const T> : Plain<T> {};
template <class T> struct Plain<T *> { using Is = Of<T> *; };
template <class R, class... A> struct Plain<R(A...)> { using Is = Of<R>(Of<A>...); };
template <class R, class... A> struct Plain<R (*)(A...)> : Plain<void *> {};
template <> struct Plain<bool> : Plain<uint8_t> {};
template <> struct Plain<char> : Plain<uint8_t> {};";

    static readonly Dictionary<Type, string> Simple = new Dictionary<Type, string>
    {
        [typeof(void)] = "void", [typeof(byte)] = "uint8_t", [typeof(int)] = "int32_t", [typeof(uint)] = "uint32_t",
        [typeof(ulong)] = "uint64_t", [typeof(float)] = "float", [typeof(double)] = "double",
        [typeof(UIntPtr)] = "size_t", [typeof(IntPtr)] = "void *", [typeof(Seamkit.Raw.Handle)] = "void *",
    };
    static readonly HashSet<string> Covered = new HashSet<string>();

    static int Main(string[] arguments)
    {
        string header = Regex.Replace(File.ReadAllText(arguments[0]), "//.*", "");
        Console.WriteLine(Preamble);
        foreach (Match handle in Regex.Matches(header, @"typedef struct (\w+) \1;"))
        {
            Covered.Add(handle.Groups[1].Value);
            Console.WriteLine($"template <> struct Plain<{handle.Groups[1]}> : Plain<void> {{}};");
        }
        foreach (var function in typeof(Seamkit.Raw.Native).GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            Covered.Add(function.Name);
            string parameters = string.Join(", ", function.GetParameters().Select(it => InC(it.ParameterType)));
            Assert($"__is_same(Of<decltype({function.Name})>, {InC(function.ReturnType)}({parameters}))");
        }
        Constant("SEAMKIT_ABI_VERSION", Library.AbiVersion);
        Constant("SEAMKIT_CHUNK_SIZE", Library.ChunkSize);
        Constant("SEAMKIT_SURFACE_COUNT", Library.SurfaceCount);

        var names = Regex.Matches(header, @"\b(seamkit_|Seamkit|SEAMKIT_(?!H\b))\w+").Cast<Match>();
        foreach (string name in names.Select(it => it.Value).Except(Covered))
            Console.WriteLine($"#error the binding lacks {name}");
        return 0;
    }

    static string InC(Type type)
    {
        if (type.HasElementType) return InC(type.GetElementType()) + " *";
        if (Simple.TryGetValue(type, out string simple)) return simple;
        if (!type.IsValueType || type.Assembly != typeof(Library).Assembly)
            throw new Exception($"{type} is not blittable");
        string name = "Seamkit" + type.Name;
        if (!Covered.Add(name)) return name;
        if (!type.IsEnum) Struct(type, name);
        else Assert($"sizeof({name}) == {Marshal.SizeOf(Enum.GetUnderlyingType(type))}");
        foreach (object value in type.IsEnum ? Enum.GetValues(type) : new object[0])
            Constant(Snake(name + value).ToUpperInvariant(), Convert.ToUInt32(value));
        return name;
    }

    static void Struct(Type type, string name)
    {
        FieldInfo[] fields = type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);
        foreach (FieldInfo field in fields)
        {
            string member = Snake(field.Name);
            Assert($"__is_same(Of<decltype({name}::{member})>, {InC(field.FieldType)})");
            AssertHere($"offsetof({name}, {member}) == {Marshal.OffsetOf(type, field.Name)}");
        }
        AssertHere($"sizeof({name}) == {Marshal.SizeOf(type)}");
        // A last field could else hide in the padding.
        string all = string.Join(", ", fields.Select(it => "_" + it.Name));
        Console.WriteLine($"void count({name} it) {{ auto [{all}] = it; }}");
    }

    static void Constant(string name, uint value)
    {
        Covered.Add(name);
        Assert($"{name} == {value}");
    }

    static string Snake(string name) => Regex.Replace(name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();

    static void Assert(string condition) => Console.WriteLine($"static_assert({condition}, \"{condition}\");");

    // Sizes and offsets are those of this runtime. Types must match for any width of pointer.
    static void AssertHere(string condition) => Assert($"sizeof(void *) != {IntPtr.Size} || {condition}");
}
