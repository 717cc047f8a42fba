using System;
using System.IO;
using System.Net;
using System.Threading;
using System.Threading.Tasks;

namespace Foyer
{
    /// <summary>
    /// Tells an address that will never work from an outage. A ClientWebSocket hides the HTTP status of a failed
    /// handshake, so this asks the same URL with a plain GET.
    /// </summary>
    static class Probe
    {
        /// <summary>During an outage, only the first and every eighth failure is probed.</summary>
        public const int Every = 8;

        const string MediaType = "application/vnd.foyer.probe";

        /// <summary>Returns why no socket will ever open at the address, or null if one may.</summary>
        public static async Task<string> WhyNever(Uri address, CancellationToken cancel)
        {
            try
            {
                var request = WebRequest.CreateHttp("http" + address.AbsoluteUri.Substring("ws".Length));
                request.Accept = MediaType;
                request.AllowAutoRedirect = false; // A WebSocket follows none.
                request.KeepAlive = false;
                using (cancel.Register(request.Abort))
                using (var response = await Answer(request))
                {
                    var status = (int)response.StatusCode;
                    if (status == 204 || status >= 500 || status == 408 || status == 429) return null;
                    // A server that knows no probes, such as an older gateway, only asks for a handshake.
                    if (status == 426 || response.Headers["Sec-WebSocket-Version"] != null) return null;
                    return $"the server answered {status}: {await Detail(response) ?? "there is no lobby at this address"}";
                }
            }
            catch (Exception)
            {
                return null; // Nothing listens there now.
            }
        }

        static async Task<HttpWebResponse> Answer(WebRequest request)
        {
            try
            {
                return (HttpWebResponse)await request.GetResponseAsync();
            }
            catch (WebException refused) when (refused.Response != null)
            {
                return (HttpWebResponse)refused.Response;
            }
        }

        static async Task<string> Detail(WebResponse response)
        {
            if (response.ContentType != "application/problem+json") return null;
            using (var body = new StreamReader(response.GetResponseStream()))
                return JsonValue.Parse(await body.ReadToEndAsync())["detail"].Text;
        }
    }
}
