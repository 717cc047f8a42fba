using System;
using System.IO;
using System.Linq;
using System.Reflection;

namespace Foyer.Tests
{
    /// <summary>Runs one suite, for csharp_test.go.</summary>
    static class Program
    {
        static int ran, failed;

        static int Main(string[] args)
        {
            switch (args[0])
            {
                case "api":
                    Api.Print();
                    return 0;
                case "transcripts":
                    foreach (var path in Directory.GetFiles(args[1], "*.json")) Run(Path.GetFileName(path), new Transcript(path).Run);
                    break;
                case "client":
                    foreach (var test in new[] { typeof(ClientTests), typeof(JsonTests) }.SelectMany(suite => suite.GetMethods(BindingFlags.Public | BindingFlags.Static)))
                        Run(test.Name, () => test.Invoke(null, null));
                    break;
                case "gateways":
                    Run("gateways", new GatewayTest(args[1], args[2], args[3], args[4]).Run);
                    break;
            }
            Console.WriteLine($"{ran} ran, {failed} failed");
            return ran > 0 && failed == 0 ? 0 : 1;
        }

        static void Run(string name, Action test)
        {
            ran++;
            try
            {
                test();
            }
            catch (Exception thrown)
            {
                failed++;
                Console.WriteLine($"FAIL {name}: {thrown}");
            }
        }
    }
}
