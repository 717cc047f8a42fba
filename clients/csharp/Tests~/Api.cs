using System;
using System.Linq;
using System.Reflection;

namespace Foyer.Tests
{
    /// <summary>Prints a line for each thing that the library makes public, which csharp_test.go compares with api.txt.</summary>
    static class Api
    {
        public static void Print()
        {
            foreach (var type in typeof(LobbyClient).Assembly.GetExportedTypes())
            {
                var name = type.FullName;
                if (type.BaseType == typeof(MulticastDelegate))
                {
                    Console.WriteLine($"{name} delegate{Describe(type.GetMethod("Invoke"))}");
                    continue;
                }
                Console.WriteLine($"{name} {(type.IsInterface ? "interface" : type.IsEnum ? "enum" : "class : " + Show(type.BaseType))}");
                foreach (var contract in type.GetInterfaces().Except(type.BaseType?.GetInterfaces() ?? Type.EmptyTypes))
                    Console.WriteLine($"{name} implements {Show(contract)}");
                // Properties and events are listed as their accessors, so that losing one of the two shows.
                const BindingFlags own = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;
                foreach (var method in type.GetMembers(own).OfType<MethodBase>())
                    Console.WriteLine($"{name}.{method.Name.TrimStart('.')}{Describe(method)}");
                foreach (var field in type.GetFields(own).Where(field => !field.IsSpecialName))
                    Console.WriteLine($"{name}.{field.Name} {(field.IsLiteral ? "= " + field.GetRawConstantValue() : Show(field.FieldType))}");
            }
        }

        // A caller may name any parameter, so the names are promised too.
        static string Describe(MethodBase method)
        {
            var parameters = method.GetParameters().Select(p => $"{Show(p.ParameterType)} {p.Name}{(p.IsOptional ? " = " + (p.DefaultValue ?? "null") : "")}");
            var returned = (method as MethodInfo)?.ReturnType;
            return $"({string.Join(", ", parameters)}){(returned == null ? "" : " " + Show(returned))}{(method.IsStatic ? " static" : "")}";
        }

        static string Show(Type type) =>
            type.IsGenericType ? $"{type.Name.Split('`')[0]}<{string.Join(", ", type.GetGenericArguments().Select(Show))}>" : type.Name;
    }
}
