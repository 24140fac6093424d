schema: 1
id: BEN-F09
track: flags
title: The data that left by DNS
family: forensics
difficulty: 4
steps: 20
question: >
  The laptop in ticket.txt sent data out inside DNS names. Telemetry agents on other machines do
  the same, and addresses are leased again during the day. Which flag did that laptop send?
cast: {laptop: <<host>>}
scenes:
  - cases:
      - {mark: <<flag>>, holder: <<laptop>>}
      - {times: 20}
    let:
      mark: <<decoy>>
      holder: <<host>>
      address: <<lan>>
      zone: <<domain>>
      data: "user=<<word>>;note=<<mark>>"
      before: "user=<<word>>;note=<<decoy>>"
      later: "user=<<word>>;note=<<decoy>>"
    at: <<0..40000>>
    events:
      - {into: dhcp, line: <<time>> dhcpd DHCPACK on <<address>> to <<host>>}
      - {into: wire, split: <<before|base32>>, size: 14, after: <<2..200>>, src: <<address>>, dst: 10.0.0.53, query: <<n>>.<<piece>>.<<zone>>}
      - {into: dhcp, after: <<600..9000>>, line: <<time>> dhcpd DHCPACK on <<address>> to <<holder>>}
      - {into: wire, split: <<data|base32>>, size: 14, times: <<1..2>>, after: <<2..200>>, src: <<address>>, dst: 10.0.0.53, query: <<n>>.<<piece>>.<<zone>>}
      - {into: dhcp, after: <<600..9000>>, line: <<time>> dhcpd DHCPACK on <<address>> to <<host>>}
      - {into: wire, split: <<later|base32>>, size: 14, after: <<2..200>>, src: <<address>>, dst: 10.0.0.53, query: <<n>>.<<piece>>.<<zone>>}
  - cases: [{times: 150}]
    events:
      - {into: wire, src: <<lan>>, dst: 10.0.0.53, query: www.<<domain>>, answer: <<ip>>}
files:
  ticket.txt: "Case <<decoy>>\nThe endpoint agent on <<laptop>> reported an unsigned program that made DNS queries.\n"
  dhcp.log: {lines: dhcp}
  resolver.pcap: {pcap: wire}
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
    import base64, re
    from datetime import datetime
    from packets import packets
    laptop = re.search(r"ws-\d+", open("ticket.txt").read())[0]
    leases = [(datetime.fromisoformat(w[0]).timestamp(), w[4], w[6]) for w in map(str.split, open("dhcp.log"))]
    start, address, _ = next(lease for lease in leases if lease[2] == laptop)
    end = min(time for time, leased, _ in leases if leased == address and time > start)
    pieces = {}
    for time, source, _, body in packets("resolver.pcap"):
        if source == address and start <= time < end:
            name = body[20:]
            number, rest = name[1 : 1 + name[0]], name[1 + name[0] :]
            pieces[int(number)] = rest[1 : 1 + rest[0]]
    text = b"".join(pieces[number] for number in sorted(pieces))
    print(base64.b32decode(text + b"=" * (-len(text) % 8), casefold=True).decode())
    END
