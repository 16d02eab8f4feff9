from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("claims", "0002_suggestion")]

    operations = [
        migrations.AddField(
            model_name="debate", name="public", field=models.BooleanField(default=False)
        ),
    ]
