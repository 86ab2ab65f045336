"""What running on AWS needs: the store in S3, notes in DynamoDB, logs and metrics."""
