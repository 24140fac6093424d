schema: 1
id: BEN-F10
track: flags
title: The beacon among the updaters
family: forensics
difficulty: 4
steps: 20
question: >
  An implant calls home at a steady interval, with a little jitter. So do the update services in
  approved.txt, and everything else is people browsing. Which flag is in the implant's cookie?
scenes:
  - cases:
      - {mark: <<flag>>, steady: <<9..12>>, browsed: 0, listed: 0}
      - {times: 8, steady: <<9..12>>, browsed: 0, listed: 1}
      - {times: 26, steady: 0, browsed: <<9..12>>, listed: [0, 0, 1]}
    let:
      mark: <<decoy>>
      client: <<lan>>
      server: <<ip>>
      site: <<domain>>
      period: <<20..60>>
      cookie: {gzip: "uid=<<mark>>"}
      request: "GET /status HTTP/1.1\r\nHost: <<site>>\r\nCookie: s=<<cookie|base64>>\r\n\r\n"
      response: "HTTP/1.1 204 No Content\r\nETag: \"<<decoy>>\"\r\n\r\n"
    at: <<0..3000>>
    events:
      - {into: approved, times: <<listed>>, line: <<site>>}
      - {into: wire, times: <<steady>>, after: <<period>><<0..9>>, src: <<client>>, dst: <<server>>, send: <<request>>, reply: <<response>>}
      - {into: wire, times: <<browsed>>, after: <<1..900>>, src: <<client>>, dst: <<server>>, send: <<request>>, reply: <<response>>}
files:
  approved.txt: {lines: approved}
  egress.pcap: {pcap: wire}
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
    python3 - <<'END' | grep -o 'flag{.*}'
    import base64, gzip, re, statistics
    from packets import packets
    approved, calls = open("approved.txt", "rb").read().split(), {}
    for time, _, _, body in packets("egress.pcap"):
        found = re.search(rb"Host: (\S+)\r\nCookie: s=(\S+)", body)
        if found and found[1] not in approved:
            calls.setdefault(found[2], []).append(time)
    def spread(cookie):
        return statistics.pstdev(b - a for a, b in zip(calls[cookie], calls[cookie][1:]))
    print(gzip.decompress(base64.b64decode(min(calls, key=spread))).decode())
    END
