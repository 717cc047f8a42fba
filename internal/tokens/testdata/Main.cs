using System;
using System.IO;
using System.Linq;
using System.Security.Cryptography;

// Writes the manual's verdict on each line of tokens.txt to verdicts.txt, and what comes of
// each way to ask for ECDSA to ecdsa.txt.
static class Program
{
    static void Main()
    {
        var joins = new JoinTokens(File.ReadAllText("jwks.json"));
        long now = DateTimeOffset.UtcNow.ToUnixTimeSeconds();
        File.WriteAllLines("verdicts.txt", File.ReadAllLines("tokens.txt")
            .Select(token => joins.Verify(token, "m1", now))
            .Select(claims => claims == null ? "refused" : claims.sub + " " + claims.team));
        File.WriteAllLines("ecdsa.txt", new Func<ECDsa>[]
        {
            () => ECDsa.Create(), () => ECDsa.Create(ECCurve.NamedCurves.nistP256), () => new ECDsaCng(256),
        }.Select(Outcome));
    }

    static string Outcome(Func<ECDsa> create)
    {
        try { return create().GetType().Name; }
        catch (Exception e) { return e.GetType().Name; }
    }
}
