using System;
using System.Collections.Generic;
using System.IO;
using System.Threading;
using System.Threading.Tasks;

namespace Foyer.Tests
{
    /// <summary>What the transcripts leave out: threads, timers, storage and the game's own mistakes.</summary>
    static class ClientTests
    {
        sealed class Storage : ILobbyStorage
        {
            public string Text;
            public bool Broken;

            public string Get(string key) => Text;

            public void Set(string key, string value)
            {
                if (Broken) throw new IOException("the disk is full");
                Text = value;
            }
        }

        public static void EventsAndContinuationsRunInOrderWithinPoll()
        {
            var script = new Script().Welcome();
            var log = new List<string>();
            var game = Thread.CurrentThread;
            Action<string> note = what => log.Add(Thread.CurrentThread == game ? what : "another thread");
            script.Client.ChatReceived += chat => note(chat.Text);
            Func<Task> say = async () =>
            {
                await script.Client.Chat("hi");
                note("answered");
            };
            say();
            var request = script.Sent();
            OnAnotherThread(() =>
            {
                script.Say("{'type':'chat','text':'before'}");
                script.Ok(request);
                script.Say("{'type':'chat','text':'after'}");
            });
            Check.Equal(log.Count, 0);
            script.Client.Poll();
            Check.Equal(string.Join(" ", log), "before answered after");
        }

        public static void AnotherThreadIsRefused()
        {
            var client = new Script().Welcome().Client;
            Check.Throws<InvalidOperationException>("thread", () => OnAnotherThread(() => client.Chat("hi")));
        }

        public static void AListenerThatThrowsLosesNothing()
        {
            var script = new Script().Welcome();
            var heard = "";
            Action<ChatMessage> broken = chat => script.Client.Poll();
            script.Client.ChatReceived += broken;
            script.Client.ChatReceived += chat => heard += chat.Text;
            script.Say("{'type':'chat','text':'a'}");
            script.Say("{'type':'chat','text':'b'}");
            Check.Throws<InvalidOperationException>("within Poll", script.Client.Poll);
            script.Client.ChatReceived -= broken;
            script.Client.Poll();
            Check.Equal(heard, "ab");
        }

        public static void AnUnansweredRequestIsRepeated()
        {
            var script = new Script(options => options.TimeoutMs = 200).Welcome();
            script.Client.Chat("hi");
            Check.Equal(script.Sent().ToString(), script.Sent().ToString());
        }

        public static void SilenceIsADrop()
        {
            var script = new Script(options => { options.TimeoutMs = 200; options.PingEveryMs = 1; }).Welcome();
            Check.Equal(script.Sent()["type"].Text, "ping");
            Check.Equal(script.Event(), "error connection-lost");
            Check.That(script.Current.Closed, "the silent connection is closed");
        }

        public static void ALongFrameIsNotSilence()
        {
            var script = new Script(options => { options.TimeoutMs = 400; options.PingEveryMs = 1; }).Welcome();
            Check.Equal(script.Sent()["type"].Text, "ping");
            script.Say("{'type':'pong','now':1000000}");
            Thread.Sleep(450); // the frame
            Check.Equal(script.Sent()["type"].Text, "ping");
            Check.Equal(script.Events.Count, 0);
            Check.That(script.Client.Now >= 1000400, "the clock counts from the pong's arrival");
        }

        public static void GarbageIsADrop()
        {
            var script = new Script().Welcome();
            script.Say("<html>");
            Check.Equal(script.Event(), "error connection-lost");
            Check.Equal(script.Client.Phase, LobbyPhase.Connecting);
        }

        public static void ARestartedGameResumesFromStorage()
        {
            var storage = new Storage { Text = "{cut" };
            new Script(options => options.Storage = storage).Welcome().Client.Close();
            storage.Broken = true;
            var next = new Script(options => options.Storage = storage);
            Check.Equal(next.Hello()["resume"].Text, "r1");
            next.Say("{'type':'error','code':'resume-expired'}");
            var hello = next.Hello();
            Check.Equal(hello["token"].Text + hello["resume"].Text, "g1");
        }

        public static void AnEmptyTokenNeverSignsAGuestIn()
        {
            var tickets = new Queue<string>(new[] { "", "ab12" });
            var script = new Script(options => options.SteamTicket = () => Task.Run(() => tickets.Dequeue()));
            Check.Equal(script.Hello()["steam"].Text, "ab12");
            Check.Equal(script.Event(), "error connection-lost");
        }

        public static void AnOversizedRequestFailsAlone()
        {
            var script = new Script().Welcome();
            Check.Equal(Check.Outcome(script.Client.Chat(new string('é', 9000)), script.Client), "bad-request");
            script.Client.Chat("hi");
            Check.Equal(script.Sent()["text"].Text, "hi");
        }

        public static void ARunningSearchIsPolledAgainAndAgain()
        {
            var script = new Script().Welcome();
            script.Say("{'type':'state','search':{'status':'searching'}}");
            for (var pass = 0; pass < 2; pass++)
            {
                var poll = script.Sent();
                Check.Equal(poll["type"].Text, "search/poll");
                script.Ok(poll);
            }
        }

        public static void BadOptionsAreNamed()
        {
            foreach (var url in new[] { null, "lobby.example", "https://lobby.example/v1/ws", "wss://ann:secret@lobby.example" })
                Check.Throws<ArgumentException>("Url", () => new LobbyClient(new LobbyOptions { Url = url }));
            Check.Throws<ArgumentException>("TimeoutMs", () => new Script(options => options.TimeoutMs = 0));
            Check.Throws<ArgumentException>("not both", () => new Script(options => options.Token = options.SteamTicket = () => Task.FromResult("t")));
        }

        // LongRunning gives the task a thread of its own.
        static void OnAnotherThread(Action action) =>
            Task.Factory.StartNew(action, TaskCreationOptions.LongRunning).GetAwaiter().GetResult();
    }
}
