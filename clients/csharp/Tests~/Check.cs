using System;
using System.Diagnostics;
using System.Threading;
using System.Threading.Tasks;

namespace Foyer.Tests
{
    static class Check
    {
        public static void That(bool holds, string claim)
        {
            if (!holds) throw new Exception("expected that " + claim);
        }

        public static void Equal<T>(T got, T want) => That(Equals(got, want), $"{got} is {want}");

        public static void Throws<T>(string text, Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T thrown)
            {
                That(thrown.Message.Contains(text), $"\"{thrown.Message}\" says \"{text}\"");
                return;
            }
            That(false, $"{typeof(T).Name} is thrown, saying \"{text}\"");
        }

        /// <summary>Plays a game's frames until a condition holds.</summary>
        public static void Until(string awaited, Func<bool> holds, params LobbyClient[] clients)
        {
            var watch = Stopwatch.StartNew();
            while (!holds())
            {
                if (watch.Elapsed.TotalSeconds > 30) throw new TimeoutException("waited in vain for " + awaited);
                foreach (var client in clients) client.Poll();
                Thread.Sleep(1);
            }
        }

        /// <summary>Returns "ok", or the error's code and any retryAfterMs.</summary>
        public static string Outcome(Task task, params LobbyClient[] clients)
        {
            Until("a task to end", () => task.IsCompleted, clients);
            var error = (LobbyException)task.Exception?.InnerException;
            return error == null ? "ok" : error.RetryAfterMs > 0 ? error.Code + " " + error.RetryAfterMs : error.Code;
        }
    }
}
