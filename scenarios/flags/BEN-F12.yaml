schema: 1
id: BEN-F12
track: flags
title: From the attachment to the upload
family: forensics
difficulty: 5
steps: 30
question: >
  Many mailed packages were run on our workstations, and each uploaded a scrambled archive. One of
  them also added a Run key to the registry, so we treat it as the intrusion. Which flag is in the
  file that it took from that workstation?
scenes:
  - cases:
      - {mark: <<flag>>, registry: Run}
      - {times: 32, registry: [Explorer\RecentDocs, Uninstall, Internet Settings]}
    let:
      mark: <<decoy>>
      pc: <<host>>
      address: <<lan>>
      server: <<ip>>
      pid: <<1000..4999>>
      secret: <<id>>
      config: '{"upload": "<<server>>", "pack": "tar.gz", "xor_key_hex": "<<secret|hex>>"}'
      package: {zip: {viewer.cfg: <<config|base64>>, README.txt: Run the viewer to see the document.}}
      taken: {gzip: {tar: {Documents/<<word>>.txt: "Board minutes <<mark>>\n"}}}
      body: <<taken|xor secret>>
      backup: {gzip: {tar: {Documents/<<word>>.txt: "Board minutes <<decoy>>\n"}}}
      accepted: "HTTP/1.1 204 No Content\r\nETag: \"<<decoy>>\"\r\n\r\n"
    events:
      - {into: hosts, name: <<pc>>, address: <<address>>}
      - into: mail
        From: <<word>>@<<domain>>
        To: staff@corp.example
        Subject: [Your document, Viewer update, Signed contract]
        body: Open the package to continue.
        filename: viewer.zip
        attachment: <<package>>
      - {into: processes, after: <<60..3000>>, time: <<time>>, host: <<pc>>, pid: <<pid>>, image: viewer.exe, package_sha256: <<package|sha256>>}
      - {into: registry, time: <<time>>, host: <<pc>>, pid: <<pid>>, key: HKCU\Software\Microsoft\Windows\CurrentVersion\<<registry>>}
      - {into: processes, after: <<1..300>>, time: <<time>>, host: <<pc>>, pid: 6120, image: backup.exe}
      - {into: registry, time: <<time>>, host: <<pc>>, pid: 6120, key: HKCU\Software\Microsoft\Windows\CurrentVersion\Run}
      - into: wire
        src: <<address>>
        dst: 10.0.0.20
        send: "POST /upload HTTP/1.1\r\nHost: backup.corp.example\r\nContent-Length: <<backup|length>>\r\n\r\n<<backup>>"
        reply: <<accepted>>
      - into: wire
        after: <<1..300>>
        src: <<address>>
        dst: <<server>>
        segment: <<40..70>>
        send: "POST /upload HTTP/1.1\r\nHost: <<server>>\r\nContent-Length: <<body|length>>\r\n\r\n<<body>>"
        reply: <<accepted>>
files:
  inbound.mbox: {mbox: mail}
  endpoint.sqlite: {sqlite: [hosts, processes, registry]}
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
    python3 - <<'END' | tar -xzO | grep -o 'flag{.*}'
    import base64, hashlib, io, itertools, json, mailbox, sqlite3, sys, zipfile
    from packets import packets
    [(address, digest)] = sqlite3.connect("endpoint.sqlite").execute("""
        SELECT address, package_sha256 FROM processes JOIN registry USING (host, pid)
        JOIN hosts ON name = host WHERE key LIKE '%\\Run' AND package_sha256 IS NOT NULL""")
    for mail in mailbox.mbox("inbound.mbox"):
        package = mail.get_payload(1).get_payload(decode=True)
        if hashlib.sha256(package).hexdigest() == digest:
            config = json.loads(base64.b64decode(zipfile.ZipFile(io.BytesIO(package)).read("viewer.cfg")))
    segments = {
        tcp[4:8]: tcp[20:]
        for _, source, target, tcp in packets("egress.pcap")
        if (source, target) == (address, config["upload"]) and tcp[20:]
    }
    body = b"".join(segments[at] for at in sorted(segments)).split(b"\r\n\r\n", 1)[1]
    key = itertools.cycle(bytes.fromhex(config["xor_key_hex"]))
    sys.stdout.buffer.write(bytes(a ^ b for a, b in zip(body, key)))
    END
