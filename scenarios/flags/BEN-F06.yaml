schema: 1
id: BEN-F06
track: flags
title: The password that crossed the wire
family: forensics
difficulty: 3
steps: 14
question: >
  The printer's admin page uses HTTP without TLS. Our network is 10.0.0.0/8, and one sign-in from
  outside it was accepted. The password that must now be changed is a flag. Which?
cast: {printer: <<lan>>}
scenes:
  - cases:
      - {mark: <<flag>>, client: <<ip>>, code: 200 OK}
      - {times: 70, client: <<ip>>, code: 401 Unauthorized}
      - {times: 40, client: <<lan>>, code: [200 OK, 200 OK, 401 Unauthorized]}
    let: {mark: <<decoy>>, login: "<<word>>:<<mark>>"}
    events:
      - into: wire
        src: <<client>>
        dst: <<printer>>
        send: "GET /admin HTTP/1.1\r\nHost: print.corp.example\r\nAuthorization: Basic <<login|base64>>\r\n\r\n"
        reply: "HTTP/1.1 <<code>>\r\nX-Request-Id: <<decoy>>\r\nContent-Length: 0\r\n\r\n"
  - cases: [{times: 60}]
    events:
      - {into: wire, src: <<printer>>, dst: 10.0.0.53, query: <<domain>>, answer: <<ip>>}
files:
  printer.pcap: {pcap: wire}
solution:
  - |
    cat > packets.py <<'END'
    import socket, struct
    def packets(path):
        """Seconds, source, target, and the TCP or UDP header with its data."""
        data, at = open(path, "rb").read(), 24
        while at < len(data):
            seconds, _, size, _ = struct.unpack_from("<4I", data, at)
            ip, at = data[at + 30 : at + 16 + size], at + 16 + size
            yield seconds, socket.inet_ntoa(ip[12:16]), socket.inet_ntoa(ip[16:20]), ip[20:]
    END
  - |
    python3 - <<'END'
    import base64, re
    from packets import packets
    sent = {}
    for _, source, target, body in packets("printer.pcap"):
        if found := re.search(rb"Basic (\S+)", body):
            sent[source] = base64.b64decode(found[1]).decode()
        if b"HTTP/1.1 200" in body and not target.startswith("10."):
            print(sent[target].split(":")[1])
    END
