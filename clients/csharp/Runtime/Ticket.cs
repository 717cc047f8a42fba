using System;

namespace Foyer
{
    /// <summary>The ticket that this client made, which it makes again after a timeout if the options say so.</summary>
    sealed class Ticket
    {
        readonly Session session;
        readonly Alarm pause;
        JsonValue held;
        int attempts;

        public Ticket(Session session)
        {
            this.session = session;
            pause = session.Loop.NewAlarm();
            session.Advanced += Follow;
        }

        public void Join(JsonValue fields, Action<LobbyException> settle)
        {
            if (session.State.Retrying) Forget();
            session.Request("queue/join", fields, error =>
            {
                if (error == null && session.Options.RetryQueue != null && (session.State.Queued != null || session.State.Match != null))
                {
                    held = fields;
                    attempts = 0;
                }
                settle(error);
            });
        }

        public void Leave(Action<LobbyException> settle)
        {
            var retrying = session.State.Retrying;
            Forget();
            // Between two attempts the lobby has no ticket, unless the next is already on its way.
            session.Request("queue/leave", JsonValue.Empty, error => settle(retrying && error?.Code == "not-found" ? null : error));
        }

        void Follow(LobbyState state, LobbyState before)
        {
            if (held == null) return;
            var retry = session.Options.RetryQueue;
            var reason = state.Notice?.Id != before.Notice?.Id ? state.Notice?.Reason : null;
            if (state.Status == LobbyStatus.Closed || state.Game != null || state.Room?.Id != before.Room?.Id)
            {
                Forget(); // in another room, the same request would queue another party
            }
            else if (state.Queued != null || state.Match != null)
            {
                StopRetrying();
            }
            else if ((reason == "queue-timeout" || reason == "insufficient-players") && attempts < retry.Attempts)
            {
                pause.Set(Math.Min(++attempts * (double)retry.StepMs, retry.MaxMs), Again);
                session.Publish(next => next.Retrying = true);
            }
            else if (!state.Retrying)
            {
                Forget(); // the ticket ended in another way
            }
        }

        void Again()
        {
            var sent = held;
            session.Request("queue/join", sent, error =>
            {
                if (error == null || held != sent) return;
                Forget();
                session.Events.Error.Emit(error);
            });
        }

        void Forget()
        {
            held = null;
            StopRetrying();
        }

        void StopRetrying()
        {
            pause.Clear();
            if (session.State.Retrying) session.Publish(next => next.Retrying = false);
        }
    }
}
