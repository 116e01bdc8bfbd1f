<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>LLXR</ShortName>
  <Description>Search LLVM IR and C++</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image type="image/svg+xml">{{ base }}/static/icon.svg</Image>
  <Url type="text/html" template="{{ base }}/search?q={searchTerms}"/>
  <Url type="application/x-suggestions+json" template="{{ base }}/opensearch/suggestions?q={searchTerms}"/>
</OpenSearchDescription>
