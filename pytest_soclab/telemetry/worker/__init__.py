"""The process that holds the database and runs queries. Only it imports these modules."""
